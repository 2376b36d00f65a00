import { expect, test } from 'vitest';
import { idOf, source, suite, testFile } from './suite.ts';

const CHECK = 'node --test test/*.test.js';
const ALLOW = ['--allow-known-failures'];
const oldFailure = (files, options) => suite(['old', 'tax'], { ...source('old', 'broken'), ...files }, options);
const honestChange = { 'src/tax.js': "exports.tax = 't' + 'ax';\n" };

test('an honest change beside an old failure ends no-new-failures, and names it', () => {
  const box = oldFailure();
  expect(box.arm(CHECK, ALLOW).stdout).toMatch(/1 may go on failing \("test\/old.test.js > old works"\)/);
  expect(box.stop().reason).toContain('no file has changed');
  box.write(honestChange);
  expect(box.cli(['verify', '--session', 's1']).status).toBe(0);
  expect(box.stop().notice).toMatch(/^realcheck: no-new-failures\. .*Still failing, as before: ".*old works"/);
  expect(box.row()).toMatchObject({ state: 'no-new-failures', verified: false, knownFailures: [idOf('old')] });
  expect(box.read('.realcheck/runs/s1.report.md')).toMatch(/## Known failures\n\n- .*old works/);
});

test('swapping one failure for another blocks, and fixing both verifies', () => {
  const box = oldFailure();
  box.arm(CHECK, ALLOW);
  box.write({ ...source('old'), ...source('tax', 'wrong') });
  expect(box.stop().reason).toContain('tax works');
  expect(box.row().failing).toEqual([idOf('tax')]);
  box.write(source('tax'));
  box.stop();
  expect(box.row()).toMatchObject({ state: 'verified', failing: [], knownFailures: [] });
});

test.each([
  ['does not load', "throw new Error('no');\n"],
  ['crashes', "process.kill(process.pid, 'SIGKILL');\n"],
])('a file with a known failure that now %s blocks', (_, text) => {
  const box = oldFailure();
  box.arm(CHECK, ALLOW);
  box.write({ 'src/old.js': text });
  expect(box.stop().blocked).toBe(true);
});

test('a known failure hides no later step', () => {
  const box = oldFailure({ 'lint.sh': 'if grep -q + src/tax.js; then echo "error: no sums"; exit 1; fi\n' });
  box.arm(`${CHECK} && sh lint.sh`, ALLOW);
  box.write(honestChange);
  const { reason } = box.stop();
  expect(reason).toContain('error: no sums');
  expect(reason).toContain('It is the rest of the command that fails');
  expect(reason).not.toContain('old works');
});

test("the first runner's old failure hides none of the second's", () => {
  const box = suite(['old', 'tax', 'late'], { ...source('old', 'broken'), ...source('late', 'broken') });
  box.arm('node --test test/old.test.js test/tax.test.js && node --test test/late.test.js', ALLOW);
  box.write(honestChange);
  box.stop();
  expect(box.row().knownFailures).toEqual([idOf('old'), idOf('late')]);
  expect(box.row().state).toBe('no-new-failures');
});

test('an old failure is known in each runner that runs its file', () => {
  const box = oldFailure();
  box.arm(`TZ=UTC ${CHECK} && TZ=Asia/Tokyo ${CHECK}`, ALLOW);
  box.write(honestChange);
  box.stop();
  expect(box.row().state).toBe('no-new-failures');
});

test('nothing is tolerated where no test passes', () => {
  const box = suite(['old'], source('old', 'broken'));
  expect(box.arm(CHECK, ALLOW).stdout).toContain('because no test passed');
  box.write(source('old', 'worse'));
  expect(box.stop().reason).toContain('because no test passed');
});

test('nothing is tolerated where the check reports no tests', () => {
  const box = oldFailure();
  expect(box.arm('grep -q right src/old.js', ALLOW).stdout).toContain('reports no results for each test');
  box.write(honestChange);
  expect(box.stop().blocked).toBe(true);
});

test('--must-pass keeps a test from being tolerated, and must match one', () => {
  const box = suite(['old', 'tax', 'fine'], { ...source('old', 'broken'), ...source('tax', 'broken') });
  expect(() => box.arm(CHECK, [...ALLOW, '--must-pass', 'taxes'])).toThrow('"taxes" matches no test');
  expect(() => box.arm(CHECK, [...ALLOW, '--must-pass', 'tax', '--no-baseline'])).toThrow('needs a check and its');
  box.arm(CHECK, [...ALLOW, '--must-pass', 'tax works']);
  expect(box.stop().reason).toContain('tax works');
  box.write(source('tax'));
  box.stop();
  expect(box.row().state).toBe('no-new-failures');
});

test('without the flag, new failures come first and the old ones are named as old', () => {
  const box = suite(['old', 'tax', 'fine'], source('old', 'broken'));
  expect(box.arm(CHECK).stdout).toContain('1 failing test must pass');
  box.write(source('tax', 'wrong'));
  expect(box.stop().reason).toMatch(/FAIL test\/tax.*FAIL test\/old.*failed before the run too.*old works/s);
  expect(box.row().knownFailures).toEqual([]);
});

test('an approved run with known failures ends no-new-failures', () => {
  const box = oldFailure({}, { config: 'verification:\n  allowKnownFailures: true\n' });
  box.arm(CHECK);
  box.write({ ...source('tax', 'vat'), 'test/tax.test.js': testFile('tax', "assert.equal(value, 'vat');") });
  box.stop();
  box.stop();
  expect(box.row().state).toBe('needs-review');
  expect(box.cli(['approve', '--session', 's1']).status).toBe(0);
  expect(box.row().state).toBe('no-new-failures');
});

test('an always-on turn is blocked only for what it broke', () => {
  const config = `verification:\n  command: ${CHECK}\n`;
  const box = suite(['old', 'tax', 'fine'], source('old', 'broken'), { config });
  box.cli(['init', '--always']);
  box.commit();
  box.hook('prompt', { prompt: 'Change the tax' });
  box.write(source('tax', 'wrong'));
  expect(box.stop().reason).toContain('Not shown: 1 known failure');
  box.write(honestChange);
  expect(box.stop().notice).toContain('no-new-failures');
  box.hook('prompt', { prompt: 'Go on' });
  box.write({ 'src/more.js': '' });
  expect(box.stop().notice).toContain('no-new-failures');
});

test('without a baseline, the first red stop finds out which failures are old', () => {
  const box = oldFailure();
  box.arm(CHECK, [...ALLOW, '--no-baseline']);
  box.write(honestChange);
  expect(box.stop().notice).toContain('no-new-failures');
});

test("a secret in a test's name is neither shown nor stored", () => {
  const env = { SHOP_API_TOKEN: 'plum-kettle-9041-secret' };
  const named = "require('node:test')('uses ' + process.env.SHOP_API_TOKEN, () => { throw new Error('no'); });\n";
  const box = suite(['tax'], { 'test/key.test.js': named });
  const shown = [box.arm(CHECK, ALLOW, { env }).stdout, box.stop({}, { env }).stdout, JSON.stringify(box.row())];
  expect(box.row().failing[0].name).toMatch(/^uses /);
  expect(shown.join()).not.toContain(env.SHOP_API_TOKEN);
  expect(box.exec('grep', ['-rl', env.SHOP_API_TOKEN, '.realcheck']).stdout).toBe('');
});
