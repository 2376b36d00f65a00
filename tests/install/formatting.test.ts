import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordingOf } from '../../src/install/edit/markdown.ts';
import { packageFiles } from '../../src/project/package.ts';
import { sandbox } from '../support/sandbox.ts';
import { LOCAL, release, SKILL, snapshot, succeeds } from './support.ts';

const rewrite = (box, file, change) => box.write({ [file]: change(box.read(file)) });
const restyled = (text) =>
  text
    .replace(/^- /gm, '* ')
    .replaceAll('**', '__')
    .replace(/^\d\. /gm, '1. ')
    .replaceAll(', and ', ',\nand ');

test('wrapping never changes the wording, and another word always does', () => {
  const word = fc.stringMatching(/^-{0,2}[a-z]{1,8}[.,]?$/);
  const gap = fc.constantFrom(' ', '\n', '\r\n  ', '\r');
  fc.assert(
    fc.property(fc.array(fc.tuple(word, gap)), word, (pairs, extra) => {
      const wrapped = pairs.flat().join('');
      expect(wordingOf(wrapped)).toBe(wordingOf(pairs.map(([text]) => text).join(' ')));
      expect(wordingOf(wrapped + extra)).not.toBe(wordingOf(wrapped));
    }),
  );
});

test('restyled text is no drift, and the next release replaces it without a backup', () => {
  const box = sandbox({}, { git: false });
  succeeds(box.cli(['init']));
  for (const file of [SKILL, 'CLAUDE.md']) rewrite(box, file, restyled);
  const before = snapshot(box.dir);
  succeeds(box.cli(['migrate']));
  expect(snapshot(box.dir)).toEqual(before);
  const next = release('9.0.0', { 'templates/sections/ship.md': 'New advice', 'skills/autonomous/SKILL.md': 'New' });
  expect(succeeds(next.cli(box, ['migrate'])).stdout).not.toContain('is saved as');
  expect(box.read('CLAUDE.md')).toContain('New advice');
});

test('files saved with bare CR are up to date, and uninstall keeps their line ends', () => {
  const box = sandbox({ 'AGENTS.md': '# Rules\n\nBe brief.\n' });
  succeeds(box.cli(['init', '--host', 'codex']));
  const files = ['AGENTS.md', '.agents/skills/ship/SKILL.md', '.codex/hooks.json', '.realcheck/config.yaml'];
  for (const file of files) rewrite(box, file, (text) => text.replaceAll('\n', '\r'));
  succeeds(box.cli(['migrate', '--check']));
  succeeds(box.cli(['uninstall']));
  expect(box.read('AGENTS.md')).toBe('# Rules\r\rBe brief.\r');
  expect(box.git('status', '--porcelain', '--ignored')).toBe('M AGENTS.md');
});

test.each([
  ['another JSON file', { 'tsconfig.json': '{\r\n\t"include": []\r\n}\r\n' }, '{\r\n\t"hooks"'],
  ["the formatter's settings", { '.prettierrc': 'tabWidth: 3\n' }, '{\n   "hooks"'],
])('new settings take their layout from %s', (_, files, start) => {
  const box = sandbox(files, { git: false });
  succeeds(box.cli(['init']));
  expect(box.read(LOCAL).slice(0, start.length)).toBe(start);
});

test('settings on one line are unfolded as a formatter would, and folded again by uninstall', () => {
  const original = '{ "model": "a", "hooks": { "Stop": [{ "hooks": [] }] } }\n';
  const box = sandbox({ [LOCAL]: original }, { git: false });
  succeeds(box.cli(['init']));
  expect(box.read(LOCAL)).toMatch(
    /^\{\n {2}"model": "a",\n {2}"hooks": \{\n {4}"Stop": \[\n {6}\{ "hooks": \[\] \},\n/,
  );
  succeeds(box.cli(['uninstall']));
  expect(box.read(LOCAL)).toBe(original);
});

test('no file of the runtime has the extension of source, and the runtime can install from itself', () => {
  const box = sandbox({ 'package.json': { type: 'module' } }, { git: false });
  succeeds(box.cli(['init']));
  const names = Object.keys(snapshot(box.path('.realcheck/runtime')));
  expect(names.filter((name) => /\.(?!pack$|txt$)[a-z]+$/.test(name))).toEqual([
    'package.json',
    'templates/config.schema.json',
  ]);
  succeeds(box.exec('.realcheck/bin/realcheck', ['init', '--host', 'codex']));
  expect(box.read('.agents/skills/autonomous/SKILL.md')).toBe(box.read(SKILL));
  succeeds(box.cli(['migrate', '--check']));
});

test("no name in the package could be taken for a runtime's", () => {
  const names = ['dist', 'templates', 'skills', 'upgrades'].flatMap((folder) => packageFiles(folder));
  expect(names.filter((name) => /_[a-z]+$/.test(name))).toEqual([]);
});
