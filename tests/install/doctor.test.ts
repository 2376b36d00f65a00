import fs from 'node:fs';
import { expect, test } from 'vitest';
import { hookProblems } from '../../src/install/doctor/hook-problems.ts';
import { hookCommand } from '../../src/install/hook-command.ts';
import { projectAt } from '../../src/project/paths.ts';
import { sandbox } from '../support/sandbox.ts';
import { LOCAL, succeeds } from './support.ts';

function installed(host) {
  const box = sandbox({}, { git: false });
  const { stdout } = succeeds(box.cli(['init', '--host', host]));
  const problems = async (env = {}, args = []) =>
    (await hookProblems(projectAt(box.dir), host, { ...box.env, ...env }, args))
      .map(({ problem, fix }) => `${problem} ${fix}`)
      .join('\n');
  const merge = (file, values) => box.write({ [file]: { ...JSON.parse(box.read(file)), ...values } });
  return { box, stdout, problems, merge };
}

test('a healthy install passes, and only a real call counts as a hook firing', () => {
  const { box } = installed('claude');
  box.write({ '.realcheck/fired': null });
  succeeds(box.cli(['migrate']));
  const first = succeeds(box.cli(['doctor', '--json'])).json;
  expect(first).toMatchObject({ ok: true, findings: [], hosts: [{ probed: 9, answered: 9, lastFiredAt: null }] });
  box.exec('/bin/sh', ['-c', hookCommand('claude', 'stop')]);
  expect(succeeds(box.cli(['doctor'])).stdout).toMatch(/A hook last fired \S+ ago/);
});

test('without an install it says to run init', () => {
  const result = sandbox({}, { git: false }).cli(['doctor']);
  expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining('realcheck init') });
});

test('Claude Code: hooks turned off, a rejected file and a missing entry', async () => {
  const { box, problems, merge } = installed('claude');
  box.write({ '../.claude/settings.json': { disableAllHooks: true } });
  expect(await problems()).toContain(`disableAllHooks in ${box.home}/.claude/settings.json`);
  merge(LOCAL, { disableAllHooks: false });
  box.write({ '.claude/settings.json': '{\n,' });
  expect(await problems()).toBe('');
  expect(box.cli(['doctor']).stdout).toContain('.claude/settings.json:2');
  box.write({ '.claude/settings.json': null });
  merge(LOCAL, { permissions: { allow: 'Bash' } });
  expect(await problems()).toMatch(/settings.local.json:\d+: permissions.allow must be a list/);
  box.write({ [LOCAL]: { disableAllHooks: false } });
  expect(await problems()).toMatch(/no realcheck entry for .*Stop.*init --host claude/);
  expect(await problems({ REALCHECK_VIA: 'plugin' })).toBe('');
});

test('Codex: the project and each hook need trust, which init says too', async () => {
  const { box, stdout, problems, merge } = installed('codex');
  const waivers = ['--trust', '--dangerously-bypass-hook-trust'];
  expect(stdout).toMatch(/not trusted this project[\s\S]*not trusted these hooks[\s\S]*\/hooks/);
  expect(await problems({}, waivers)).toBe('');
  const state = `[hooks.state."${box.dir}/.codex/hooks.json:stop:0:0"]\nenabled = false`;
  box.write({ '../.codex/config.toml': `[projects."${box.dir}"]\ntrust_level = "trusted"\n${state}` });
  expect(await problems()).not.toContain('this project, so');
  expect(await problems({}, waivers)).toMatch(/turned off .*: Stop\./);
  box.write({ '../.codex/config.toml': '[features]\nhooks = false' });
  expect(await problems({}, waivers)).toContain('features.hooks');
  box.write({ '../.codex/config.toml': '\n[features' });
  expect(await problems()).toContain('config.toml:2');
  merge('.codex/hooks.json', { version: 1 });
  expect(await problems()).toMatch(/hooks.json:\d+: version is not a known key/);
});

test('Gemini CLI: the folder needs trust, which init says too', async () => {
  const { box, stdout, problems, merge } = installed('gemini');
  expect(stdout).toContain('GEMINI_CLI_TRUST_WORKSPACE=true');
  expect(await problems({ GEMINI_CLI_TRUST_WORKSPACE: 'true' })).toBe('');
  box.write({ '../.gemini/trustedFolders.json': { [box.home]: 'TRUST_FOLDER', [box.dir]: 'DO_NOT_TRUST' } });
  expect(await problems()).toContain('not trusted');
  box.write({ '../.gemini/trustedFolders.json': { [box.path('../sibling')]: 'TRUST_PARENT' } });
  expect(await problems()).toBe('');
  merge('.gemini/settings.json', { hooksConfig: { enabled: false, disabled: ['realcheck-stop'] } });
  expect(await problems()).toMatch(/hooksConfig.enabled[\s\S]*turns off realcheck-stop/);
  fs.writeFileSync(box.path('.gemini/settings.json'), `\uFEFF${box.read('.gemini/settings.json')}`);
  expect(await problems()).toContain('settings.json:1: it starts with a byte order mark');
});
