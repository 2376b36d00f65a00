import fs from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { CHECK, countedCheck, installed } from '../support/installed.ts';
import { sandbox } from '../support/sandbox.ts';

let box;
beforeAll(() => {
  box = installed({ ...countedCheck, 'src/a.js': '', 'wrapper.sh': 'no-such-runner\n' });
});

const check = (command) => ['--verification-command', command];

test.each([
  [[...check(CHECK), '--max-iteration', '3'], '--max-iteration'],
  [[...check(CHECK), 'stray words'], 'too many arguments'],
  [[...check(CHECK), '--duration', '5'], 'with a unit'],
  [[...check(CHECK), '--max-iterations', '0'], 'whole number'],
  [[...check(CHECK), '--session', '../x'], 'letters'],
  [[...check(CHECK), '--verification-cwd', 'nowhere'], 'not a directory'],
  [[...check(CHECK), '--verification-timeout', '25h'], 'outlast'],
  [check(`${CHECK} || true`), 'hides its own failure'],
  [check('git reset --hard'), 'refused'],
  [check('echo "open'), 'refused'],
  [[...check('no-such-runner'), '--no-baseline'], 'no-such-runner'],
  [check('sh wrapper.sh'), 'runner is missing'],
  [['--goal', 'x', '--prove'], 'need a check'],
  [[], 'nothing to hold'],
])('arming with %j exits 2 and changes nothing', (flags, cause) => {
  const stored = () =>
    fs
      .readdirSync(box.path('.realcheck'), { recursive: true, withFileTypes: true })
      .flatMap((entry) => (entry.isFile() ? entry.name : []))
      .sort();
  const before = stored();
  const result = box.cli(['setup-autonomous', '--session', 's1', ...flags]);
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
  expect(stored()).toEqual(before);
});

test('arming names the line of a mistake in config, and refuses where nothing is installed', () => {
  const typo = installed({}, { config: 'limits:\n  stall: 3\n  duraton: 1h\n' });
  expect(typo.cli(['setup-autonomous', ...check('ls')]).stderr).toContain('config.yaml:3: unknown key limits.duraton');
  const bare = sandbox();
  expect(bare.cli(['setup-autonomous', ...check('ls')]).stderr).toContain('realcheck init');
  expect(bare.exists('.realcheck')).toBe(false);
});

test("arming pins config's check, and prints the limits, the baseline and the secrets dropped", () => {
  const report = 'printf "1..2\\nok 1 a\\nnot ok 2 b\\n"; exit 1\n';
  const own = installed({ 'tap.sh': report }, { config: 'verification: { command: sh tap.sh }\n' });
  const value = ['made', 'up', 'value', '12345'].join('-');
  const { stdout } = own.arm(null, ['--duration', '90m'], { env: { DEPLOY_TOKEN: value } });
  for (const part of ['1h30m', '50 blocked stops', '10m per check', '1 passed, 1 failed', 'DEPLOY_TOKEN']) {
    expect(stdout).toContain(part);
  }
  expect(stdout).not.toContain(value);
  own.write({ '.realcheck/config.yaml': 'verification: { command: "true" }\n' });
  expect(own.stop().blocked).toBe(true);
});

test('a check that has become destructive since arming is not run', () => {
  const own = installed({ 'package.json': { scripts: { test: 'exit 1' } }, 'src/a.js': '' });
  own.arm('npm test', ['--no-baseline']);
  own.write({ 'package.json': { scripts: { test: 'rm src/a.js' } } });
  expect(own.stop().reason).toContain('the guard refuses');
  expect(own.exists('src/a.js')).toBe(true);
});
