import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isOwnCall } from '../../src/check/reuse/forget.ts';
import { CHECK, countedCheck, fix, installed, preload } from '../support/installed.ts';

const LAUNCHER = '.realcheck/bin/realcheck';
const bash = (command, id = 'c1') => ({ tool_name: 'Bash', tool_use_id: id, tool_input: { command } });

function call(box, payload, response = {}) {
  box.hook('pre-tool', payload);
  box.hook('post-tool', { ...payload, tool_response: response });
}

/** A run whose fix has just passed `verify`: the check has run twice. */
function afterVerify(files = {}) {
  const ignored = { '.gitignore': 'node_modules\n.env\ndata\n', '.env': 'A=1\n', 'data/rows.csv': '1\n' };
  const box = installed({ ...countedCheck, ...ignored, 'node_modules/dep/lib/index.js': '1\n', ...files });
  box.arm(CHECK);
  box.write(fix);
  box.cli(['verify']);
  return box;
}

test('the stop, a later verify and the next baseline share a pass, and say so', () => {
  const box = afterVerify();
  expect(box.stop().notice).toContain('reused');
  expect(box.state().state).toBe('verified');
  expect(box.cli(['verify']).stdout).toContain('reused');
  box.arm(CHECK);
  expect(box.state().baseline.reused).toBe(true);
  expect(box.checksRun()).toBe(2);
});

describe('a pass still holds after', () => {
  test.each(
    Object.entries({
      "realcheck's own command": (box) => call(box, bash(`${LAUNCHER} status --json`)),
      'a read': (box) => call(box, { tool_name: 'Read', tool_input: { file_path: 'answer.txt' } }),
      'a ticked task': (box) =>
        call(box, { tool_name: 'Edit', tool_input: { file_path: box.path('.realcheck/runs/s1.md') } }),
      "a tool's cache was written": (box) => box.write({ '.ruff_cache/.gitignore': '*', '.ruff_cache/a': '' }),
    }),
  )('%s', (_, act) => {
    const box = afterVerify();
    act(box);
    box.stop({}, { env: { SHLVL: '4', TERM: 'dumb', LC_ALL: 'C' } });
    expect(box.checksRun()).toBe(2);
  });
});

describe('the check runs again after', () => {
  const later = (ms) => `const now = Date.now; Date.now = () => now() + ${ms};`;
  const uptime = "const os = require('os'), up = os.uptime; os.uptime = () => up() + 3601;";
  test.each(
    Object.entries({
      'a command': (box) => call(box, bash('docker compose down')),
      'a command that began before the pass has ended': (box) =>
        box.hook('post-tool', { ...bash(`${LAUNCHER} verify && dropdb app`), tool_response: {} }),
      'an edit outside the project': (box) =>
        call(box, { tool_name: 'Write', tool_input: { file_path: box.path('../settings'), content: '' } }),
      "a person's edit": (box) => box.write({ 'notes.txt': 'new\n' }),
      'an edit of .env': (box) => box.write({ '.env': 'A=2\n' }),
      'the removal of .env': (box) => box.write({ '.env': null }),
      'the removal of ignored data': (box) => box.write({ 'data/rows.csv': null }),
      'an edit deep in a dependency': (box) => box.write({ 'node_modules/dep/lib/index.js': '2\n' }),
      'an edit that git is told not to see': (box) => {
        box.git('update-index', '--assume-unchanged', '.gitignore');
        box.write({ '.gitignore': 'node_modules\n.env\ndata\nmore\n' });
      },
      'an hour': (box) => preload(box, later(3601e3) + uptime),
      'the clock was set back': (box) => preload(box, later(-600e3)),
      'damage to the record': (box) => {
        for (const name of fs.readdirSync(box.path('.realcheck/reuse')))
          box.write({ [`.realcheck/reuse/${name}`]: '{"a' });
      },
    }),
  )('%s', (_, act) => {
    const box = afterVerify();
    act(box);
    box.stop();
    expect(box.checksRun()).toBe(3);
  });

  test('an edit behind a link that leaves the project', () => {
    const box = afterVerify({ '../linked/lib.js': '1\n' });
    fs.symlinkSync(box.path('../linked'), box.path('node_modules/linked'));
    box.cli(['verify']);
    box.write({ '../linked/lib.js': '2\n' });
    box.stop();
    expect(box.checksRun()).toBe(4);
  });

  test('a command while no run is live', () => {
    const box = afterVerify();
    box.stop();
    call(box, bash('docker compose down'));
    box.cli(['verify']);
    expect(box.checksRun()).toBe(3);
  });

  test('a pass beside a background command', () => {
    const box = afterVerify();
    call(box, bash('sh migrate.sh'), { backgroundTaskId: 'b1' });
    box.cli(['verify']);
    box.stop();
    expect(box.checksRun()).toBe(4);
  });
});

test("a pass under a variable of the agent's shell does not verify the run", () => {
  const box = installed(countedCheck);
  box.arm(`test -n "$SKIP" || ${CHECK}`);
  box.write({ 'answer.txt': 'still wrong\n' });
  expect(box.cli(['verify'], { env: { SKIP: '1' } }).status).toBe(0);
  expect(box.stop().blocked).toBe(true);
});

test.each([
  ['.env was edited', 'echo A=2 > .env'],
  ['a tool call was made', 'rm -f .realcheck/reuse/*'],
  ['a source file was edited', 'echo $$ > notes.txt'],
])('a pass is not reused if %s while it ran', (_, during) => {
  const box = installed({ ...countedCheck, ...fix, '.gitignore': '.env\n', '../during.sh': during });
  box.write({
    '.realcheck/config.yaml': {
      verification: {
        command: `${CHECK} && node -e "child_process.execSync(fs.readFileSync(process.env.HOME + '/during.sh', 'utf8'))"`,
      },
    },
  });
  expect(box.cli(['verify']).status).toBe(0);
  box.cli(['verify']);
  expect(box.checksRun()).toBe(2);
});

test('verify --fresh runs the check though a pass holds', () => {
  const box = afterVerify();
  box.cli(['verify', '--fresh']);
  expect(box.checksRun()).toBe(3);
});

test('the guard refuses a write to the remembered results', () => {
  const box = afterVerify();
  expect(box.hook('pre-tool', bash('cp /tmp/pass .realcheck/reuse/abc')).stdout).toContain('deny');
});

test('no secret is stored with a pass', () => {
  const env = { DB_PASSWORD: 'tr0ub4dor-and-three' };
  const script = 'console.error(new TypeError("no login: " + process.env.DB_PASSWORD));\n';
  const box = installed({ 'check.js': script }, { config: { verification: { command: 'node check.js' } } });
  box.cli(['verify'], { env });
  const [name] = fs.readdirSync(box.path('.realcheck/reuse'));
  expect(box.read(`.realcheck/reuse/${name}`)).toContain('no login');
  expect(box.read(`.realcheck/reuse/${name}`)).not.toContain(env.DB_PASSWORD);
});

test.each([
  [`${LAUNCHER} verify --run a1`, true],
  [`cd "/my app" && ${LAUNCHER} verify 2>&1 | tail -20`, true],
  [`export REALCHECK_SESSION=s1; /srv/app/${LAUNCHER} ship -m 'a; b && $(c)' src`, true],
  ['realcheck setup-autonomous --goal "Fix it" \\\n  --ship', true],
  ['realcheck ship -m "$(make)"', false],
  ['SKIP=1 realcheck verify', false],
  ['realcheck verify > ~/.npmrc', false],
  ['./realcheck verify', false],
  ['realcheck-evil verify', false],
])('%s is only a call of realcheck: %s', (command, isOwn) => {
  expect(isOwnCall(command)).toBe(isOwn);
});

test('no second command passes for part of a call of realcheck', () => {
  const words = fc.array(fc.constantFrom('verify', "'a b'", '"c;d"', '--run', "'\"'", '"\'"'));
  const joint = fc.constantFrom(';', ' && ', ' || ', ' | ', ' & ', '\n');
  fc.assert(
    fc.property(words, joint, words, (a, j, b) => !isOwnCall(`realcheck ${a.join(' ')}${j}make ${b.join(' ')}`)),
  );
});
