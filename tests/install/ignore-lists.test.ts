import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editIgnoreList } from '../../src/install/edit/ignore-list.ts';
import { ensureInstalled } from '../../src/install/update/ensure-installed.ts';
import { projectAt } from '../../src/project/paths.ts';
import { installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';
import { succeeds } from './support.ts';

const edit = (bytes, patterns) => editIgnoreList('.gitignore', Buffer.from(bytes), () => patterns);

test('for any bytes, adding twice equals adding once, and removing restores them', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', '\r\n', '\r', '\uFEFF', 'a', '# realcheck').map(Buffer.from),
    fc.uint8Array(),
  );
  fc.assert(
    fc.property(fc.array(piece).map(Buffer.concat), (bytes) => {
      const once = edit(bytes, ['/a', '/b']);
      expect(once.toString()).toMatch(/^\uFEFF?# realcheck:begin\r?\n\/a\r?\n\/b\r?\n# realcheck:end\r?\n/);
      expect(edit(once, ['/a', '/b'])).toEqual(once);
      expect(edit(once, [])).toEqual(bytes);
    }),
  );
});

test('a block that was moved is edited where it is', () => {
  const list = (pattern) => `dist\n# realcheck:begin\n${pattern}\n# realcheck:end\nout`;
  expect(String(edit(list('old'), ['new']))).toBe(list('new'));
});

test('a marker without its partner is refused with its line', () => {
  expect(() => edit('dist\n# realcheck:begin\nmine\n', ['a'])).toThrow(/^\.gitignore:2: this marker has no partner/);
});

test("init names its files in the lists that exist, and the config is still git's to commit", () => {
  const box = sandbox({ '.gitignore': 'out\n', '.dockerignore': '.git\n' });
  succeeds(box.cli(['init']));
  expect(box.read('.gitignore')).toContain('\n/.realcheck/*\n/.claude/settings.local.json\n');
  expect(box.read('.dockerignore')).toContain('\n.realcheck\n.claude/skills/autonomous\n');
  expect(box.exists('.npmignore')).toBe(false);
  expect(box.git('status', '--porcelain', '-uall')).toContain('?? .realcheck/config.yaml');
});

test('a list that ignores the whole folder is left alone', () => {
  expect(installed({ '.gitignore': '.realcheck/\n' }).read('.gitignore')).toBe('.realcheck/\n');
});

test.each([
  ['no packager needs it', {}, 'out\n'],
  [
    'hatchling would pack the history',
    { 'pyproject.toml': 'build-backend = "hatchling.build"\n' },
    '# realcheck:begin\n/.realcheck/*\n# realcheck:end\nout\n',
  ],
])("what stays in the root's .gitignore after uninstall where %s", (_, files, left) => {
  const box = installed({ '.gitignore': 'out\n', ...files });
  box.arm('ls');
  succeeds(box.cli(['uninstall']));
  expect(box.read('.gitignore')).toBe(left);
});

test('a run without init edits the list only where hatchling would publish the audit trail', async () => {
  const box = sandbox({ '.gitignore': 'out\n' });
  const install = () => ensureInstalled(projectAt(box.dir), { hosts: ['codex'], env: {} });
  expect(await install()).not.toContain('.gitignore');
  box.write({ 'pyproject.toml': 'build-backend = "hatchling.build"\n' });
  expect(await install()).toEqual(['.gitignore']);
});

test('npm packs no skill of a package that lists no files, and uninstall takes the fences away', () => {
  const box = installed({ 'package.json': { name: 'shop', version: '1.0.0' }, '.gitignore': 'out\n', 'CLAUDE.md': '' });
  const [{ files }] = JSON.parse(box.exec('npm', ['pack', '--dry-run', '--json']).stdout);
  expect(files.map(({ path }) => path)).toEqual(['CLAUDE.md', 'package.json']);
  succeeds(box.cli(['uninstall']));
  expect(box.exists('.claude/skills')).toBe(false);
});
