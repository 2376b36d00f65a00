import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { hookProblems } from '../../src/install/doctor/hook-problems.ts';
import { hookHandlers } from '../../src/install/hook-command.ts';
import { ensureInstalled } from '../../src/install/update/ensure-installed.ts';
import { packageVersion } from '../../src/project/package.ts';
import { projectAt } from '../../src/project/paths.ts';
import { repoRoot, sandbox } from '../support/sandbox.ts';
import { commandsIn, LOCAL, release, snapshot, succeeds } from './support.ts';

const readJson = (file) => JSON.parse(fs.readFileSync(path.join(repoRoot, file), 'utf8'));

test('a linked worktree gets the runtime, the entries and the config, and nothing else', async () => {
  const box = sandbox({ 'go.mod': '' });
  succeeds(box.cli(['init']));
  box.git('worktree', 'add', '-q', '../linked');
  const linked = projectAt(box.path('../linked'));
  expect(await hookProblems(linked, 'claude', box.env)).toEqual([]);
  expect(await ensureInstalled(linked, { env: {} })).toContain('.realcheck/bin/realcheck');
  expect(await ensureInstalled(linked, { env: {} })).toEqual([]);
  expect(commandsIn(box, `../linked/${LOCAL}`, 'Stop')).toHaveLength(1);
  expect(box.read('../linked/.realcheck/config.yaml')).toContain('go test ./...');
  expect(box.git('-C', linked.root, 'status', '--porcelain', '-uall')).toBe('');
  succeeds(box.cli(['migrate', '--check'], { cwd: linked.root }));
  succeeds(box.cli(['uninstall']));
  expect(box.git('check-ignore', LOCAL)).toBe(LOCAL);
  succeeds(box.cli(['uninstall'], { cwd: linked.root }));
  expect(box.exists('.git/info/exclude')).toBe(false);
});

test('what a run installs does not show in git, until init makes it an install for the team', async () => {
  const box = sandbox();
  await ensureInstalled(projectAt(box.dir), { hosts: ['claude'], env: {} });
  expect(box.git('status', '--porcelain')).toBe('');
  succeeds(box.cli(['init']));
  expect(box.git('status', '--porcelain', '-uall')).toContain('.realcheck/.gitignore');
});

test('through the plugin only the runtime is written', async () => {
  const box = sandbox({}, { git: false });
  await ensureInstalled(projectAt(box.dir), { hosts: ['claude'], env: { REALCHECK_VIA: 'plugin' } });
  expect(fs.readdirSync(box.dir)).toEqual(['.realcheck']);
  succeeds(box.cli(['doctor']));
});

test('a newer runtime is left alone', async () => {
  const box = sandbox({}, { git: false });
  succeeds(release('99.0.0').cli(box, ['init']));
  const before = snapshot(box.dir);
  expect(await ensureInstalled(projectAt(box.dir), { hosts: ['claude'], env: {} })).toEqual([]);
  expect(snapshot(box.dir)).toEqual(before);
});

test("the plugin has the package's version, and the same entries as the settings", () => {
  expect(readJson('.claude-plugin/plugin.json').version).toBe(packageVersion());
  const entries = [...hookHandlers('claude')].map(([event, handler]) => [
    event,
    [{ hooks: [{ ...handler, command: `export REALCHECK_VIA=plugin; ${handler.command}` }] }],
  ]);
  expect(readJson('hooks/hooks.json')).toEqual({ hooks: Object.fromEntries(entries) });
});

test('each skill names the launcher, by which a fresh clone knows it as ours', () => {
  for (const skill of fs.readdirSync(path.join(repoRoot, 'skills'))) {
    const text = fs.readFileSync(path.join(repoRoot, 'skills', skill, 'SKILL.md'), 'utf8');
    expect(text, skill).toContain('.realcheck/bin/realcheck');
    expect(text, skill).toContain(`\nname: ${skill}\n`);
  }
});
