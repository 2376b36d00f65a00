import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { succeeds } from '../../install/support.ts';
import { sandbox } from '../../support/sandbox.ts';
import { PRIVATE_NOTE, throughLifecycle, tool, withoutTeamFiles } from './lifecycle.ts';

const FILES = {
  'package.json': { name: 'shop', version: '1.0.0', type: 'module', main: 'price.js' },
  'price.js': 'export const price = (count) => count * 2;\n',
  'README.md': '# Shop\n\nPrices are in cents.\n',
};
const PACK = `npm pack --dry-run --json | node -p "JSON.parse(fs.readFileSync(0))[0].files.map((f) => f.path).join('\\n')"`;

/** Each command's exit code, with its words where it fails. */
function verdicts(box, lines) {
  const verdict = ({ status, said }) => (status === 0 ? 'passes' : said);
  return Object.fromEntries(lines.map((line) => [line, verdict(tool(box, line))]));
}

function expectAlwaysPass(box, lines) {
  const passing = Object.fromEntries(lines.map((line) => [line, 'passes']));
  const { before, used, removed } = throughLifecycle(box, () => verdicts(box, lines));
  expect(before).toEqual(passing);
  expect(used).toEqual(passing);
  expect(removed).toEqual(passing);
}

describe.each([
  ['without a .gitignore', {}],
  ['with one', { '.gitignore': 'node_modules\n' }],
])('%s', (_, ignoreFile) => {
  test('linters stay clean', () => {
    const box = sandbox({
      ...FILES,
      ...ignoreFile,
      'eslint.config.js': "import js from '@eslint/js';\nexport default [js.configs.recommended];\n",
      'tsconfig.json': {
        compilerOptions: { checkJs: true, noEmit: true, strict: false, types: [] },
        exclude: ['eslint.config.js'],
      },
    });
    fs.symlinkSync(`${import.meta.dirname}/node_modules`, box.path('../node_modules'));
    expectAlwaysPass(box, ['eslint .', 'oxlint --deny-warnings --no-ignore', 'tsc', 'markdownlint-cli2 "**/*.md"']);
  });

  test.each([
    ['no settings', {}],
    ['tabs and folded prose', { useTabs: true, tabWidth: 4, singleQuote: true, proseWrap: 'always', printWidth: 50 }],
    ['wide indents and unwrapped prose', { tabWidth: 4, proseWrap: 'never' }],
  ])('prettier with %s stays clean', (_, settings) => {
    const box = sandbox({ ...FILES, ...ignoreFile, '.prettierrc': settings, 'CLAUDE.md': '# Rules\n\n- Be brief\n' });
    box.write({ '.gemini/settings.json': '{"theme":"dark"}', '.claude/settings.json': '{"hooks":{"Stop":[]}}' });
    tool(box, 'prettier --write .');
    expectAlwaysPass(box, ['prettier --check .']);
  });

  test('biome stays clean', () => {
    const box = sandbox({ ...FILES, ...ignoreFile, 'biome.json': { linter: { enabled: true } } });
    tool(box, 'biome check --write .');
    expectAlwaysPass(box, ['biome ci --colors=off --error-on-warnings .']);
  });
});

test('test discovery, workspace globs and knip find what they found', () => {
  const box = sandbox({ ...FILES, 'price.test.js': '', 'pnpm-workspace.yaml': "packages: ['**']\n" });
  const lines = ['jest --listTests', 'vitest list --filesOnly', 'node --test | grep -E "^(#|ℹ) tests"', 'knip'];
  const look = () => [...lines, 'pnpm ls -r --depth -1 --parseable'].map((line) => tool(box, line).said);
  const { before, used } = throughLifecycle(box, look);
  expect(before[0]).toContain('price.test.js');
  expect(used).toEqual(before);
});

test.each([
  ['no list', {}],
  ['a .gitignore', { '.gitignore': 'coverage\n' }],
  ['a .npmignore', { '.gitignore': 'coverage\n', '.npmignore': 'test\n' }],
  ['"files"', { 'package.json': { ...FILES['package.json'], files: ['**/*.js', '**/*.md'] } }],
])('npm packs nothing of the state, with %s', (name, files) => {
  const box = sandbox({ ...FILES, ...files });
  const { before, used, removed } = throughLifecycle(box, () => withoutTeamFiles(tool(box, PACK).stdout));
  expect(before).toContain('price.js');
  // With no ignore list at all, npm packs every file of the hosts' folders.
  const unlisted = name === 'no list' ? ['.claude/settings.local.json'] : [];
  expect(used).toEqual([...unlisted, ...before].sort());
  expect(removed).toEqual(before);
});

test("an archive of the working tree holds no copy of the user's files", () => {
  const box = sandbox(FILES);
  const { used, removed } = throughLifecycle(box, () => tool(box, 'tar -c --exclude-vcs .').stdout);
  expect(used).toContain('events.jsonl');
  expect(used.includes(PRIVATE_NOTE)).toBe(false);
  expect(removed.includes(PRIVATE_NOTE)).toBe(false);
});

test('a formatter that ignores our pragmas causes no drift, and uninstall gives back the bytes', () => {
  const box = sandbox({ ...FILES, 'CLAUDE.md': '# Rules\n\nBe brief.\n' });
  succeeds(box.cli(['init']));
  // Under another name the pragmas mean nothing to prettier.
  const rewrite = (file, parser) =>
    `sed s/prettier-ignore/later-ignore/ ${file} | prettier --parser ${parser} --prose-wrap always --print-width 30` +
    ` --tab-width 4 | sed s/later-ignore/prettier-ignore/ > ../new && ! cmp -s ../new ${file} && cp ../new ${file}`;
  succeeds(tool(box, `for f in CLAUDE.md .claude/skills/*/*.md; do ${rewrite('$f', 'markdown')} || exit 1; done`));
  succeeds(tool(box, rewrite('.realcheck/config.yaml', 'yaml')));
  succeeds(tool(box, rewrite('.claude/settings.local.json', 'json')));
  succeeds(box.cli(['migrate', '--check']));
  succeeds(box.cli(['doctor']));
  succeeds(box.cli(['uninstall']));
  expect(box.git('status', '--porcelain', '--ignored')).toBe('');
});
