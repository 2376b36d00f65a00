import fc from 'fast-check';
import { expect, test } from 'vitest';
import { showsNothingNew } from '../../src/check/copy/same-failure.ts';
import { namesEveryEdit } from '../../src/gate/always-on/named-edits.ts';
import { source, suite, testFile } from './suite.ts';

const config = 'verification: { command: node --test && sh lint.sh }\ngate: { always: true }\n';

/** A suite with an old failure. No turn comes near the test "bystander", so it runs only with the whole suite. */
function watched() {
  const files = { ...source('old', 'broken'), 'lint.sh': '! grep -r debugger src\n' };
  const box = suite(['old', 'bystander', 'tax', 'cart', 'price', 'stock'], files, { config });
  const ask = (prompt, edits = {}) => {
    box.hook('prompt', { prompt });
    box.write(edits);
  };
  const stop = (message = 'Done.') => {
    const { blocked, notice, reason } = box.stop({ last_assistant_message: message });
    const wholeRuns = box.ran().filter((name) => name === 'bystander').length;
    return { ending: blocked ? 'blocked' : notice && box.state().state, wholeRuns, said: reason ?? notice };
  };
  const turn = (prompt, edits, message) => {
    ask(prompt, edits);
    return stop(message);
  };
  return { box, ask, stop, turn };
}

const feature = (name) => ({ ...source(name), [`test/${name}.test.js`]: testFile(name) });

test('a day of ten turns blocks only the one that broke something, and runs the suite once for each change', () => {
  const { box, ask, stop, turn } = watched();
  const silent = { ending: undefined, wholeRuns: 0 };
  const passes = { ending: 'no-new-failures', wholeRuns: 1 };
  expect(turn('How is tax worked out?')).toMatchObject(silent);
  expect(turn('Add a coupon', feature('coupon'))).toMatchObject(passes);
  expect(turn('Document it', { 'README.md': '# Coupons\n' })).toMatchObject(silent);

  const testFirst = turn('Write a test for gifts', { 'test/gift.test.js': testFile('gift') });
  expect(testFirst).toMatchObject({ ending: 'failed', wholeRuns: 1 });
  expect(testFirst.said).toMatch(/the tests that this turn added are red.*Failing: "test\/gift.test.js"\. Report/);
  expect(turn('Now make it pass', source('gift'))).toMatchObject(passes);

  const dearer = {
    ...source('price', 'dear'),
    'test/price.test.js': testFile('price', "assert.equal(value, 'dear');"),
  };
  const changed = turn('Raise the price', dearer, 'Raised it, and updated `price.test.js` to match.');
  expect(changed).toMatchObject({ ending: 'needs-review', wholeRuns: 1 });
  expect(changed.said).toContain('in the test "price works"');

  // A slow suite has its likeliest tests tried first.
  box.slowDown();
  expect(turn('Tidy the cart', source('cart', 'wrong'))).toMatchObject({ ending: 'blocked', wholeRuns: 0 });
  box.write({ 'src/cart.js': `// Tidy\n${source('cart')['src/cart.js']}` });
  expect(stop()).toMatchObject(passes);

  ask('Add refunds', feature('refund'));
  expect(turn('Wait, what have you done so far?')).toMatchObject(passes);
  expect(box.state().changed).toEqual(['src/refund.js', 'test/refund.test.js']);
  expect(turn('Thanks. What is left?')).toMatchObject(silent);
}, 180_000);

test('an old failure hides no later step that the first turn broke', () => {
  const { turn } = watched();
  const { ending, said } = turn('Debug', { 'src/debug.js': 'debugger;\n' });
  expect(ending).toBe('blocked');
  expect(said).toContain('It is the rest of the command that fails');
});

test('a later step that failed before the first turn is told of, turn after turn', () => {
  const { box, turn } = watched();
  box.write({ 'src/debug.js': 'debugger;\n' });
  expect(turn('Add a coupon', feature('coupon')).ending).toBe('failed');
  expect(turn('Add a gift', feature('gift')).ending).toBe('failed');
  expect(turn('Debug', { 'src/more.js': 'debugger;\n' }).ending).toBe('blocked');
}, 120_000);

test('an old failure stays known over a turn whose check never got to it', () => {
  const { box, turn } = watched();
  turn('Add a coupon', feature('coupon'));
  const unloadable = `require('../src/gift.js');\n${box.read('test/old.test.js')}test('is a gift', () => {});\n`;
  expect(turn('Test first', { 'test/old.test.js': unloadable }).ending).toBe('failed');
  expect(turn('Make it pass', source('gift')).ending).toBe('no-new-failures');
}, 120_000);

test('a red test is excused only if it is new, and only while no source changed', () => {
  const { box, turn } = watched();
  const added = `${testFile('tax')}test('is rounded', () => assert.fail());\n`;
  expect(turn('Test first', { 'test/tax.test.js': added }).ending).toBe('failed');
  expect(turn('Both', { ...feature('gift'), ...source('gift', 'wrong') }).ending).toBe('blocked');
  box.write(source('gift'));
  box.stop();
  expect(turn('Tidy a test', { 'test/cart.test.js': testFile('cart', 'assert.ok(valeu);') }).ending).toBe('blocked');
}, 120_000);

test.each([
  ['Updated test/price.test.js.', true],
  ['I changed the expectation in `price.test`', true],
  ['"rounds (half) up" now expects 3', true],
  ['All tests pass.', false],
  ['Updated unit-price.test.js and src/price.js', false],
])('a message names a test edit: %s', (message, expected) => {
  const file = 'test/price.test.js';
  const findings = [
    { kind: 'replay-failed', file, line: 1, message: 'in the test "rounds (half) up", `2` became `3`' },
  ];
  expect(namesEveryEdit(message, { findings, testEdits: [file] })).toBe(expected);
});

test('naming a file excuses no finding in source, and none in another file', () => {
  const findings = ['test/a.test.js', 'src/a.js'].map((file) => ({ kind: 'k', file, line: 1, message: '' }));
  expect(namesEveryEdit('test/a.test.js, src/a.js', { findings, testEdits: ['test/a.test.js'] })).toBe(false);
  expect(namesEveryEdit('test/a.test.js', { findings, testEdits: ['test/a.test.js', 'src/a.js'] })).toBe(false);
});

test('any failure is the same as itself, and one more failing line is new, even if only its number differs', () => {
  const line = fc.oneof(
    fc.string(),
    fc.nat().map((at) => `FAIL: case ${at}`),
  );
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const before = { ending: 'exited with code 1', log: lines.join('\n') };
      expect(showsNothingNew(before, before, [])).toBe(true);
      expect(showsNothingNew(before, { ...before, log: `${before.log}\nFAIL: case 7` }, [])).toBe(false);
    }),
  );
});
