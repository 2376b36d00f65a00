import fs from 'node:fs';
import { expect, test } from 'vitest';
import { ALL_HOSTS, commandsIn, LOCAL, release, snapshot, succeeds } from '../install/support.ts';
import { cliPath, sandbox, until } from '../support/sandbox.ts';

/** Kills the process just before its STEP-th rename or removal. One file stands for all of the runtime's. */
const KILLER = `const fs = require('node:fs');
let steps = 0;
for (const name of ['renameSync', 'unlinkSync', 'rmdirSync']) {
  const original = fs[name];
  fs[name] = (file, ...rest) => {
    const counts = !/runtime|closed-loop|ship/.test(file) || file.includes('hook-stop');
    if (counts && ++steps === Number(process.env.STEP)) process.kill(process.pid, 'SIGKILL');
    return original(file, ...rest);
  };
}`;

test.each([
  ['init', ['init', 'uninstall']],
  ['init', ['uninstall']],
  ['uninstall', ['uninstall']],
])('%s, killed at each step and followed by %j, leaves the original bytes', (killed, following) => {
  let step = 1;
  for (; ; step++) {
    const box = sandbox({ 'CLAUDE.md': 'Mine', [LOCAL]: '{ }', '../killer.cjs': KILLER }, { git: false });
    const before = snapshot(box.dir);
    if (killed === 'uninstall') succeeds(box.cli(['init']));
    const { signal } = box.exec(process.execPath, ['-r', '../killer.cjs', cliPath, killed], { env: { STEP: step } });
    if (signal !== 'SIGKILL') break;
    for (const command of following) succeeds(box.cli([command]));
    expect(snapshot(box.dir), `step ${step}`).toEqual(before);
  }
  expect(step).toBeGreaterThan(8);
});

test('an update while the Stop hook waits for the check does not lose the verdict', async () => {
  const box = sandbox({ 'check.sh': 'touch ../started; until [ -f ../go ]; do sleep 0.05; done' });
  succeeds(box.cli(['init']));
  const flags = ['--goal', 'g', '--verification-command', 'sh check.sh', '--session', 's', '--no-baseline'];
  succeeds(box.cli(['setup-autonomous', ...flags]));
  box.write({ 'work.txt': '' });
  const input = JSON.stringify({ session_id: 's', cwd: box.dir, hook_event_name: 'Stop' });
  const stop = box.start('/bin/sh', ['-c', commandsIn(box, LOCAL, 'Stop')[0]], { input });
  await until(() => box.exists('../started'));
  // A bundle that cannot be loaded shows that the waiting hook keeps to the one that it started with.
  succeeds(release('9.0.0', { 'dist/bundles/hook-stop.pack': 'other' }).cli(box, ['migrate']));
  box.write({ '../go': '' });
  expect((await stop.done).json.systemMessage).toMatch(/^realcheck: verified/);
});

test('a Node that does not start is reported', () => {
  const box = sandbox({}, { git: false });
  succeeds(box.cli(['init']));
  box.write({ '../node': '#!/bin/sh\nexit 126\n', '.realcheck/runtime/node-path': `${box.path('../node')}\n` });
  expect(box.cli(['doctor'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('/node, is missing or broken'),
  });
  succeeds(box.cli(['migrate']));
  succeeds(box.cli(['doctor']));
});

test('installs at the same time leave one entry', async () => {
  const box = sandbox({}, { git: false });
  const results = await Promise.all(['claude', 'codex', 'claude'].map((h) => box.startCli(['init', '--host', h]).done));
  results.forEach(succeeds);
  expect(commandsIn(box, LOCAL, 'Stop')).toHaveLength(1);
  expect(box.cli(['migrate', '--check', '--json']).json).toMatchObject({ hosts: ['claude', 'codex'], changes: [] });
});

test('after three installs and with the package deleted, one entry works from a subfolder of an awkward path', () => {
  const box = sandbox({ 'a/b/c.txt': '' }, { name: `it's "é" $x *` });
  const copy = release('0.1.0');
  for (let round = 0; round < 3; round++) succeeds(copy.cli(box, ['init', ...ALL_HOSTS]));
  fs.rmSync(copy.dir, { recursive: true });
  for (const [file, event] of [
    [LOCAL, 'Stop'],
    ['.codex/hooks.json', 'Stop'],
    ['.gemini/settings.json', 'AfterAgent'],
  ]) {
    const [command, ...others] = commandsIn(box, file, event);
    expect(others).toEqual([]);
    const result = box.exec('/bin/sh', ['-c', command], { cwd: 'a/b', env: { REALCHECK_DOCTOR: '1' } });
    expect(result).toMatchObject({ status: 0, stdout: '', stderr: 'realcheck 0.1.0\n' });
  }
  succeeds(box.exec('.realcheck/bin/realcheck', ['migrate', '--check']));
});

test('a damaged manifest, a lost mode and a dead Node path are repaired; a newer manifest is refused', () => {
  const box = sandbox({}, { git: false });
  succeeds(box.cli(['init']));
  box.write({ '.realcheck/install.json': '{"vers', '.realcheck/runtime/node-path': '/gone/node\n' });
  fs.chmodSync(box.path('.realcheck/bin/realcheck'), 0o644);
  succeeds(box.cli(['migrate']));
  succeeds(box.exec('.realcheck/bin/realcheck', ['migrate', '--check']));
  expect(box.read('.realcheck/runtime/node-path')).toBe(`${process.execPath}\n`);
  box.write({ '.realcheck/install.json': { version: 2 } });
  expect(box.cli(['migrate'])).toMatchObject({ status: 2, stderr: expect.stringContaining('update realcheck') });
});

test('a file that cannot be edited stops the whole uninstall', () => {
  const box = sandbox({}, { git: false });
  succeeds(box.cli(['init']));
  box.write({ [LOCAL]: box.read(LOCAL).slice(0, -9) });
  const before = snapshot(box.dir);
  expect(box.cli(['uninstall'])).toMatchObject({ status: 2, stderr: expect.stringMatching(/local\.json:\d+/) });
  expect(snapshot(box.dir)).toEqual(before);
});

test('a dead path, a broken config and a newer package are each reported with a fix', () => {
  const box = sandbox({}, { git: false });
  succeeds(box.cli(['init']));
  box.write({ '.realcheck/runtime/dist': null, '.realcheck/config.yaml': '\ngates: 1' });
  const { status, stdout } = box.cli(['doctor']);
  expect(status).toBe(1);
  expect(stdout).toContain('0 of 9 hook commands answered');
  expect(stdout).toMatch(/runtime is missing.*\n +Fix: Run "realcheck migrate"/);
  expect(stdout).toContain('config.yaml:2');
  box.write({ '.realcheck/bin': null, 'node_modules/realcheck/package.json': { version: '99.0.0' } });
  expect(box.cli(['doctor']).stdout).toMatch(/bin\/realcheck is missing[\s\S]*realcheck 99.0.0 is in node_modules/);
});
