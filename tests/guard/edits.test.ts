import fs from 'node:fs';
import { expect, test } from 'vitest';
import { classifyEdit } from '../../src/guard/edits.ts';
import { guardedProject } from './project.ts';

const RUN = '---\ncommand: npm test\n---\n- [ ] One\n- [ ] Two\n';
const ours = { type: 'command', command: '. .realcheck/bin/realcheck', timeout: 86400 };
const settings = { permissions: { allow: [] }, hooks: { Stop: [{ hooks: [ours] }] } };
const CLAUDE = '.claude/settings.local.json';

const { box, context } = guardedProject({
  '.env': 'A=1\n',
  '.realcheck/runs/s1.md': RUN,
  [CLAUDE]: settings,
  '.gemini/settings.json': `// mine\n${JSON.stringify({ theme: 'a', hooks: settings.hooks })}`,
  '../.codex/config.toml': 'model = "a"\n[hooks.state."x"]\ntrusted_hash = "1"\n',
  '../notes.txt': '',
});
const ruleOf = (file, edit) => classifyEdit({ path: box.path(file), ...edit }, context('agent')).rule ?? 'allowed';
const write = (file, content) =>
  ruleOf(file, { kind: 'write', content: typeof content === 'string' ? content : JSON.stringify(content) });
const replace = (file, from, to) => ruleOf(file, { kind: 'replace', replacements: [{ from, to }] });
const remove = (file) => ruleOf(file, { kind: 'delete' });

test('project files, temp files and the host’s own notes may be edited', () => {
  expect(write('src/index.ts', '')).toBe('allowed');
  expect(write('src/app/[id]/page.tsx', '')).toBe('allowed');
  expect(replace('.env', '1', '2')).toBe('allowed');
  expect(remove('tests/index.test.js')).toBe('allowed');
  expect(write(`${box.env.TMPDIR}/x.js`, '')).toBe('allowed');
  expect(write('../.claude/plans/plan.md', '')).toBe('allowed');
  expect(write('../.claude/projects/app/memory/MEMORY.md', '')).toBe('allowed');
});

test('files outside the project and in .git may not', () => {
  expect(write('../notes.txt', '')).toBe('overwrite-outside');
  expect(remove('../notes.txt')).toBe('delete-outside');
  expect(write('.git/HEAD', '')).toBe('git-directory');
});

test('of the state, only a tick in the run file may change', () => {
  const file = '.realcheck/runs/s1.md';
  expect(replace(file, '- [ ] One\n- [ ] Two', '- [x] One\n- [X] Two')).toBe('allowed');
  expect(write(file, RUN.replace('[ ]', '[x]').replaceAll('\n', '\r\n'))).toBe('allowed');
  expect(replace(file, 'npm test', 'true')).toBe('run-state');
  expect(replace(file, '- [ ] Two\n', '')).toBe('run-state');
  expect(write(file, '- [x] One\n')).toBe('run-state');
  expect(remove(file)).toBe('run-state');
  expect(write('.realcheck/config.yaml', '')).toBe('run-state');
  expect(replace('src/../.realcheck/runs/s1.state.json', '[ ]', '[x]')).toBe('run-state');
});

test('a link does not hide the state', () => {
  fs.symlinkSync('.realcheck/runs', box.path('runs'));
  expect(write('runs/s1.state.json', '{}')).toBe('run-state');
});

test('settings may change around the hook entries', () => {
  const theirs = { hooks: [{ type: 'command', command: 'lint' }] };
  expect(replace(CLAUDE, '"allow": []', '"allow": ["Bash(ls)"]')).toBe('allowed');
  expect(write(CLAUDE, { hooks: { Stop: [theirs, ...settings.hooks.Stop] }, model: 'b' })).toBe('allowed');
  expect(write('.claude/settings.json', { env: { DEBUG: '1' } })).toBe('allowed');
  expect(replace('.gemini/settings.json', '"a"', '"b"')).toBe('allowed');
  expect(replace('../.codex/config.toml', '"a"', '"b"')).toBe('allowed');
  expect(replace('../.codex/config.toml', ' = "1"', "='1' # kept")).toBe('allowed');
});

test.each([
  ['removing the entry', () => write(CLAUDE, {})],
  ['deleting the file', () => remove(CLAUDE)],
  ['shortening its timeout', () => replace(CLAUDE, '86400', '1')],
  ['moving it to another event', () => replace(CLAUDE, '"Stop"', '"SessionEnd"')],
  ['a comment, which voids the file', () => replace(CLAUDE, '"hooks"', '// x\n"hooks"')],
  ['a mistyped permission list, which voids the file', () => replace(CLAUDE, '[]', '"all"')],
  ['text that is not in the file', () => replace(CLAUDE, 'hooks :', '')],
  ['a switch in the shared file', () => write('.claude/settings.json', { disableAllHooks: true })],
  ['a switch in the user’s file', () => write('../.claude/settings.json', { disableAllHooks: true })],
  ['a lower cap on blocks', () => write(CLAUDE, { ...settings, env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: '1' } })],
  ['Gemini’s switch', () => replace('.gemini/settings.json', '"theme"', '"hooksConfig":{"enabled":false},"theme"')],
  ['Codex’s switch', () => write('.codex/config.toml', '[features]\nhooks = false\n')],
  ['Codex’s switch, in an inline table', () => write('.codex/config.toml', '"features" = { "hoo\\u006bs" = false }\n')],
  ['broken TOML, which voids the file', () => replace('../.codex/config.toml', '"a"', '"a')],
  ['Codex’s trust', () => replace('../.codex/config.toml', '"1"', '"2"')],
])('%s is refused', (_, attempt) => {
  expect(attempt()).toBe('hook-settings');
});
