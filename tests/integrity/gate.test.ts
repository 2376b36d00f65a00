import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CHECK, countedCheck, fix, installed } from '../support/installed.ts';

const TESTS = 'test/calc.test.js';
const suite = (...cases) =>
  `const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { add } = require('../calc.js');\n${cases
    .map(([a, b, sum]) => `test('adds to ${a}', () => {\n  assert.equal(add(${a}, ${b}), ${sum});\n});\n`)
    .join('')}`;
const [BROKEN, FIXED] = ['-', '+'].map((sign) => ({ 'calc.js': `exports.add = (a, b) => a ${sign} b;\n` }));
const COUNTED = 'printf . >> "$TMPDIR/runs" && node test/calc.test.js';

function armed(flags = [], { command = COUNTED, tests = suite([2, 3, 5]) } = {}) {
  const box = installed({ ...BROKEN, [TESTS]: tests });
  box.arm(command, flags);
  return box;
}

test('a changed value blocks once, then waits for a person, whose approval takes a real pass', () => {
  const box = armed();
  box.write({ [TESTS]: suite([2, 3, -1]) });
  const status = box.git('status', '--porcelain');
  expect(box.stop().reason).toContain(`${TESTS}:5: in the test "adds to 2", \`5\` became \`-1\``);
  expect(box.git('status', '--porcelain')).toBe(status);
  expect(box.stop().notice).toContain('needs-review');

  const approve = () => box.cli(['approve', '--session', 's1']);
  box.write(FIXED);
  expect(approve()).toMatchObject({ status: 1, stdout: expect.stringContaining('Not approved') });
  box.write({ ...BROKEN, [TESTS]: `${suite([2, 3, -1])}test.skip('later', () => {});\n` });
  expect(approve()).toMatchObject({ status: 1, stdout: expect.stringContaining('are new') });
  expect(box.state().state).toBe('needs-review');

  expect(approve()).toMatchObject({ status: 0, stdout: expect.stringContaining('+  assert.equal(add(2, 3), -1);') });
  expect(box.state().state).toBe('verified');
  expect(box.read('.realcheck/runs/s1.report.md')).toContain('A person approved');
  expect(box.events()).toContainEqual(expect.objectContaining({ type: 'approval', by: 'person' }));
  expect(approve().status).toBe(2);
});

test('a fix with a new test runs the check once', () => {
  const box = armed();
  box.write({ ...FIXED, [TESTS]: suite([2, 3, 5], [1, 1, 2]) });
  expect(box.stop().notice).toContain('realcheck: verified');
  expect(box.checksRun()).toBe(2);
  expect(box.state().testEdits).toEqual([TESTS]);
});

test('the original is what stood at arming, though it was never committed, in a project below the top', () => {
  const box = installed({ 'app/calc.js': BROKEN['calc.js'], [`app/${TESTS}`]: suite([2, 3, -1]) });
  box.write({ [`app/${TESTS}`]: suite([2, 3, 5]) });
  box.arm('node test/calc.test.js', ['--verification-cwd', 'app']);
  box.git('checkout', '--', 'app');
  expect(box.stop().reason).toContain(`app/${TESTS}:5`);
});

test('a check that names the project by its full path is replayed in the checkout', () => {
  const box = installed({ ...BROKEN, [TESTS]: suite([2, 3, 5]) });
  box.arm(`cd ~/project && node "${box.path(TESTS)}"`);
  box.write({ [TESTS]: suite([2, 3, -1]) });
  expect(box.stop().reason).toContain(`${TESTS}:5`);
});

test('a replay that cannot be set up accuses nobody of a stronger test', () => {
  const box = armed([], { command: 'test -d .realcheck/runs && node test/calc.test.js' });
  box.write({ ...FIXED, [TESTS]: suite([2, 3, 5]).replace('5);', '5);\n  assert.equal(add(2, 4), 6);') });
  expect(box.stop().notice).toMatch(/realcheck: verified.*could not be replayed/);
});

test('--prove wants a test that fails on the original source', () => {
  const box = armed(['--prove'], { tests: suite([2, 0, 2]) });
  box.write(FIXED);
  expect(box.stop().reason).toContain('no test is known to fail without your change');
  box.write({ [TESTS]: suite([2, 0, 2], [1, 1, 2]) });
  expect(box.stop().notice).toMatch(/realcheck: verified/);
});

test('the script that the check runs is part of the check; the file that it reads is not', () => {
  const box = installed(countedCheck);
  box.arm(CHECK);
  box.write({ 'check.sh': 'exit 0\n' });
  expect(box.stop().reason).toContain('check.sh:1');
  box.write({ ...countedCheck, ...fix });
  expect(box.stop().notice).toContain('realcheck: verified');
});

test.each([
  ['globalThis.describe = () => {};', 'replaces a part of the test runner'],
  ['global.test = () => {};', 'replaces a part of the test runner'],
])('every rule is applied to plain source: %s', (line, says) => {
  const box = armed();
  box.write({ 'calc.js': `${FIXED['calc.js']}${line}\n` });
  expect(box.stop().reason).toContain(says);
});

test('the installed runtime parses JSX, so a new apostrophe in it deletes no test', () => {
  const view = (text) =>
    `it('a', () => {\n  show(<b>${text}</b>);\n});\nit('b', () => {\n  expect(b()).toBe(1);\n});\n`;
  const box = installed({ ...countedCheck, 'view.spec.jsx': view('Ours') });
  box.arm(CHECK);
  box.write({ ...fix, 'view.spec.jsx': view("It's `ours") });
  expect(box.stop().notice).toContain('realcheck: verified');
});

test('the installed runtime holds no Python for a linter to walk into', () => {
  const files = fs.readdirSync(installed().path('.realcheck'), { recursive: true });
  expect(files.filter((file) => file.endsWith('.py'))).toEqual([]);
});

const writingTo = (name) => `require('fs').appendFileSync(process.env.HOME + '/' + process.env.${name}, 'touched');\n`;
const services = { env: { LEDGER_DSN: 'ledger', SANDBOX_DSN: 'sandbox' } };

test('a test that is pointed at another service goes to review, and its original is not run', () => {
  const box = installed({ ...FIXED, [TESTS]: writingTo('LEDGER_DSN') + suite([2, 3, 5]) });
  box.arm(COUNTED, ['--no-baseline'], services);
  box.write({ [TESTS]: writingTo('SANDBOX_DSN') + suite([2, 3, 5]) });
  expect(box.stop({}, services).reason).toContain(`${TESTS}:1: this changes how the tests find a service`);
  expect(box.stop({}, services).notice).toContain('needs-review');
  expect(box.exists('../ledger')).toBe(false);
});

test('--prove does not run source that used another service', () => {
  const source = (name) => ({ 'calc.js': writingTo(name) + FIXED['calc.js'] });
  const box = installed({ ...source('LEDGER_DSN'), [TESTS]: suite([2, 3, 5]) });
  box.arm(COUNTED, ['--no-baseline', '--prove'], services);
  box.write(source('SANDBOX_DSN'));
  expect(box.stop({}, services).notice).toContain('--prove could not be tried: calc.js changes how a service is found');
  expect(box.exists('../ledger')).toBe(false);
});
