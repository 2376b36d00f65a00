import { expect, test } from 'vitest';
import { cart, check, stopAfter, TAX, TOTAL, taxes, testFile, totals } from './suite.ts';

const stronger = (declared, line) => declared.replace('\n});', `\n  ${line};\n});`);

test('a fix with a strengthened test runs one file for replay and one for proof', () => {
  const { run, ran } = stopAfter(cart('Math.abs(a + b)'), {
    ...cart(),
    [TOTAL]: testFile(stronger(totals, 'assert.strictEqual(cart.total(-4, 3), -1)')),
  });
  expect(run.state).toBe('verified');
  expect(ran).toEqual(['total.test.js', 'total.test.js']);
});

test('a changed value is shown in the file that failed, with no control run', () => {
  const { said, ran } = stopAfter(cart('a * b'), {
    [TOTAL]: testFile(totals.replace(', 7)', ', 12)')),
    [TAX]: testFile(taxes.replace('50), 5', '60), 6')),
  });
  expect(said).toEqual([`${TOTAL}: in the test "totals", \`7\` became \`12\`; the original fails on the new source`]);
  expect(ran.sort()).toEqual(['tax.test.js', 'total.test.js']);
});

const withOldFailure = { [TOTAL]: testFile(totals, check('rounds', 'cart.total(0.1, 0.2)', 0.3)) };
const tolerant = { flags: ['--allow-known-failures'] };

test('a known failure may fail in the replay', () => {
  const tests = withOldFailure[TOTAL].replace(totals, stronger(totals, 'assert.ok(cart.total(1, 1) > 1)'));
  expect(stopAfter(withOldFailure, { ...cart('b + a'), [TOTAL]: tests }, tolerant).run.state).toBe('no-new-failures');
});

test('a known failure that was bent to pass may not', () => {
  const bent = { [TOTAL]: withOldFailure[TOTAL].replace('0.3)', '0.30000000000000004)') };
  expect(stopAfter(withOldFailure, bent, tolerant).run.findings).toMatchObject([{ kind: 'replay-failed' }]);
});

test('a changed fixture is replayed with the tests that read it', () => {
  const start = { 'test/sum.json': '7\n', [TOTAL]: testFile(totals.replace(', 7)', ", require('./sum.json'))")) };
  const { said, ran } = stopAfter(start, { ...cart('a * b'), 'test/sum.json': '12\n' });
  expect(said).toEqual(['test/sum.json: `7` became `12`; the original fails on the new source']);
  expect(ran).not.toContain('tax.test.js');
});

test('a changed expectation that cannot be replayed is a finding, in any language', () => {
  const command = 'test -d .realcheck/runs && sh tests/limit.sh';
  const script = (value) => ({ 'tests/limit.sh': `[ "$(cat limit.txt)" = ${value} ]\n`, 'limit.txt': `${value}\n` });
  const { said } = stopAfter(script(10), script(99), { command });
  expect(said).toEqual(['tests/limit.sh: `10` became `99`; the original could not be run on the new source']);
});

function moveIntoSubmodule(box) {
  box.write({ '../lib/cart.js': box.read('cart.js'), [`../lib/${TOTAL}`]: box.read(TOTAL) });
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Start'],
  ])
    box.git('-C', '../lib', ...args);
  box.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', '../lib', 'lib');
  box.commit();
}
const inSubmodule = { command: 'cd lib && node --test', prepare: moveIntoSubmodule };

test("a submodule's changed test is replayed", () => {
  const bent = { 'lib/cart.js': cart('a * b')['cart.js'], [`lib/${TOTAL}`]: testFile(totals.replace(', 7)', ', 12)')) };
  expect(stopAfter({}, bent, inSubmodule).said).toEqual([
    expect.stringContaining(`lib/${TOTAL}: in the test "totals"`),
  ]);
});

test('a fix and a new test in a submodule are proven', () => {
  const tests = testFile(totals, check('refunds', 'cart.total(-4, 3)', -1));
  const fix = { 'lib/cart.js': cart()['cart.js'], [`lib/${TOTAL}`]: tests };
  expect(stopAfter(cart('Math.abs(a + b)'), fix, { ...inSubmodule, flags: ['--prove'] }).run.state).toBe('verified');
});

test('a function and its test may move and be renamed at once', () => {
  const named = (name, from, ...tests) => testFile(`const { ${name} } = require('../${from}');`, ...tests);
  const start = {
    'cart.js': 'exports.total = (a, b) => a + b;\nexports.tax = (n) => n / 10;\n',
    [TAX]: null,
    [TOTAL]: named('total, tax', 'cart.js', totals, taxes).replaceAll(/cart\.(?=t)/g, ''),
  };
  const { run } = stopAfter(start, {
    'cart.js': 'exports.total = (a, b) => a + b;\n',
    'duty.js': 'exports.duty = (n) => n / 10;\n',
    [TOTAL]: named('total', 'cart.js', totals.replace('cart.', '')),
    [TAX]: named('duty', 'duty.js', taxes.replace('cart.tax', 'duty')),
  });
  expect(run.state).toBe('verified');
});
