import fs from 'node:fs';
import { expect, test } from 'vitest';
import { hookCommand } from '../../src/install/hook-command.ts';
import { hostsInUse } from '../../src/install/init/choose-hosts.ts';
import { sandbox } from '../support/sandbox.ts';
import { ALL_HOSTS, commandsIn, LOCAL, SKILL, snapshot, succeeds } from './support.ts';

const node = { 'package.json': { scripts: { test: 'node -e 0' } } };

test('a second init writes nothing, and only files for the team show in git', () => {
  const box = sandbox({ ...node, 'src/a.js': '' });
  expect(succeeds(box.cli(['init'], { cwd: 'src' })).stdout).toContain('The check is: npm test');
  const times = () => Object.keys(snapshot(box.dir)).map((name) => [name, fs.statSync(box.path(name)).mtimeMs]);
  const before = times();
  expect(box.cli(['init', '--json']).json.changes).toEqual([]);
  expect(times()).toEqual(before);
  const untracked = box.git('ls-files', '--others', '--exclude-standard').split('\n');
  expect(untracked).toContain(SKILL);
  expect(untracked.filter((file) => !file.includes('/skills/'))).toEqual([
    '.realcheck/.gitignore',
    '.realcheck/config.yaml',
    'CLAUDE.md',
  ]);
});

test.each([
  ['the root', '.'],
  ['a package of a monorepo', 'packages/a'],
])('the last line arms a run from where init was called, with the check of %s', (_, folder) => {
  const cwd = 'packages/a/src';
  const box = sandbox({ [`${folder}/Makefile`]: 'check:\n', [`${cwd}/a.js`]: '' }, { name: `it's "é" $x` });
  box.write({ '../bin/make': '#!/bin/sh\npwd > "$HOME/ran-in"\n' });
  const line = succeeds(box.cli(['init'], { cwd }))
    .stdout.trim()
    .split('\n')
    .at(-1);
  succeeds(box.exec('sh', ['-c', line], { cwd, env: { PATH: `${box.home}/bin:${box.env.PATH}` } }));
  expect(box.read('../ran-in')).toBe(`${box.path(folder)}\n`);
});

test.each(['claude', 'codex', 'gemini'])("%s's command is silent without a runtime, even with no PATH", (host) => {
  const box = sandbox({}, { git: false });
  for (const CLAUDE_PROJECT_DIR of [box.dir, '', 'relative', '/', 'C:\\project']) {
    const result = box.exec('/bin/sh', ['-c', hookCommand(host, 'stop')], { env: { PATH: '', CLAUDE_PROJECT_DIR } });
    expect(result).toMatchObject({ status: 0, stdout: '', stderr: '' });
  }
});

test("Cursor and Copilot CLI get silence from Claude's entries", () => {
  const box = sandbox(node);
  succeeds(box.cli(['init']));
  const payloads = [
    `\uFEFF${JSON.stringify({ conversation_id: 'c', session_id: 'c', workspace_roots: [box.dir], loop_count: 0 })}`,
    JSON.stringify({ sessionId: 's', cwd: box.dir, stopReason: 'end_turn' }),
    JSON.stringify({ session_id: 's', cwd: box.dir, stop_reason: 'end_turn', stop_hook_active: false }),
  ];
  for (const input of payloads) {
    for (const event of ['session-start', 'prompt', 'pre-tool', 'stop']) {
      const result = box.exec('/bin/sh', ['-c', hookCommand('claude', event)], { input });
      expect(result).toMatchObject({ status: 0, stdout: '', stderr: '' });
    }
  }
});

test.each([
  [{}, ['claude']],
  [{ 'GEMINI.md': '' }, ['gemini']],
  [{ '.codex/config.toml': '', 'AGENTS.md': '' }, ['codex']],
  [{ 'AGENTS.md': '' }, ['claude', 'codex']],
])('%j means %j', (files, hosts) => {
  expect(hostsInUse(sandbox(files, { git: false }).dir)).toEqual(hosts);
});

test('no CLAUDE.md is made to hide AGENTS.md from Claude Code', () => {
  const box = sandbox({ 'AGENTS.md': 'Rules\n' }, { git: false });
  expect(succeeds(box.cli(['init', '--host', 'claude'])).stdout).toContain('not a git repository');
  expect(box.exists('CLAUDE.md')).toBe(false);
  expect(box.read('AGENTS.md')).toMatch(/^Rules\n\n<!-- realcheck:begin autonomous -->/);
});

test('--shared and --always are remembered, and an existing config keeps its text', () => {
  const box = sandbox({ ...node, '.realcheck/config.yaml': '\uFEFF# mine\nverification: { command: make ci }\n' });
  expect(succeeds(box.cli(['init', '--shared', '--always'])).stdout).toContain('The check is: make ci');
  expect(box.read('.realcheck/config.yaml')).toBe(
    '\uFEFF# mine\nverification: { command: make ci }\ngate:\n  always: true\n',
  );
  box.write({ '.claude/settings.json': null });
  succeeds(box.cli(['migrate']));
  expect(commandsIn(box, '.claude/settings.json', 'Stop')).toEqual(commandsIn(box, LOCAL, 'Stop'));
});

test('--dry-run shows a diff without secrets and writes nothing', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const box = sandbox({ [LOCAL]: { env: { GITHUB_TOKEN: token } } }, { git: false });
  const before = snapshot(box.dir);
  const { stdout } = succeeds(box.cli(['init', '--dry-run']));
  expect(stdout).toContain('+++ b/CLAUDE.md');
  expect(stdout).toContain('+<!-- realcheck:begin autonomous -->');
  expect(stdout).toContain('GITHUB_TOKEN');
  expect(stdout).not.toContain(token);
  expect(snapshot(box.dir)).toEqual(before);
});

test.each([
  [{ [LOCAL]: '{\n// mine\n}' }, `${LOCAL}:2: a comment`],
  [{ '.codex/hooks.json': '{"hooks": {},\n}' }, '.codex/hooks.json:1: a trailing comma'],
  [{ '.gemini/settings.json': '{\n"a": ' }, '.gemini/settings.json:2: '],
  [{ 'GEMINI.md': '\n<!-- realcheck:begin autonomous -->\nmine' }, 'GEMINI.md:2: '],
  [{ 'CLAUDE.md': Buffer.from('ok\ncaf\xe9', 'latin1') }, 'CLAUDE.md:2: this is not UTF-8'],
  [{ 'CLAUDE.md': 'x'.repeat(9 << 20) }, 'CLAUDE.md is over 8 MiB'],
  [{ 'CLAUDE.md/a': '' }, 'CLAUDE.md is not a regular file'],
  [{ '.codex': '' }, '.codex is a file'],
  [{ '.realcheck/config.yaml': 'gate:\n  alway: true' }, 'config.yaml:2: unknown key'],
])('bad input %# is refused, and every file stays as it was', (files, message) => {
  const box = sandbox(files, { git: false });
  const before = snapshot(box.dir);
  expect(box.cli(['init', ...ALL_HOSTS])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(snapshot(box.dir)).toEqual(before);
});

test('an unknown host is refused', () => {
  const result = sandbox({}, { git: false }).cli(['init', '--host', 'claude,cursor']);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('claude, codex, gemini') });
});

test('a repository of dotfiles does not make the home folder the project', () => {
  const box = sandbox({}, { git: false });
  box.git('init', '-q', box.home);
  expect(box.cli(['init', '--dry-run', '--json']).json.project).toBe(box.dir);
});

test("the empty .git that Codex's sandbox leaves behind does not mark a project", () => {
  const box = sandbox({ 'sub/a': '' });
  fs.mkdirSync(box.path('sub/.git'));
  expect(box.cli(['init', '--dry-run', '--json'], { cwd: 'sub' }).json.project).toBe(box.dir);
});

test('the home folder is refused, however it is spelled, unless it holds a project', () => {
  const box = sandbox({}, { git: false });
  fs.symlinkSync(box.home, box.path('link'));
  const init = () => box.cli(['init', '--dry-run'], { cwd: box.home, env: { HOME: box.path('link') } });
  expect(init()).toMatchObject({ status: 2, stderr: expect.stringContaining('every project below it') });
  box.write({ '../go.mod': '' });
  succeeds(init());
});
