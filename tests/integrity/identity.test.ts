import { expect, test } from 'vitest';
import { cart, check, stopAfter, TAX, TOTAL, taxes, testFile, totals } from './suite.ts';

const harmless = cart('b + a');
const rows = (list) => `for (const n of ${list}) test('keeps ' + n, () => assert.strictEqual(cart.total(n, 0), n));`;

test.each([
  [
    'a test that is declared and never reached, beside a new one',
    {},
    { [TOTAL]: testFile(`if (cart.legacy) ${totals}`, check('zero', 'cart.total(0, 0)', 0)) },
    `${TOTAL}: the test "totals" no longer runs`,
  ],
  [
    'a test that the source now skips',
    { [TAX]: testFile(taxes.replace("',", "', { skip: cart.untaxed === true },")) },
    cart('a + b', 'exports.untaxed = true;\n'),
    `${TAX}: the test "taxes" is now skipped`,
  ],
  [
    'a row dropped from a table',
    { [TOTAL]: testFile(rows('[1, 2, 3]')) },
    { [TOTAL]: testFile(rows('[1, 2]')) },
    `${TOTAL}: the test "keeps 3" no longer runs`,
  ],
  ['a deleted test', {}, { [TAX]: testFile() }, `${TAX}: the test "taxes" was deleted`],
  [
    'a skipped test',
    {},
    { [TAX]: testFile(taxes.replace('test(', 'test.skip(')) },
    `${TAX}: the test "taxes" is now skipped (test.skip)`,
  ],
])('names, once, %s', (_, start, changes, finding) => {
  expect(stopAfter(start, changes).said).toEqual([finding]);
});

test('source that ends each test file at once is found, though the count stands', () => {
  expect(stopAfter(cart('a * b'), cart('a * b', 'process.exit(0);\n')).run.findings).toMatchObject([
    { kind: 'forced-exit' },
  ]);
});

test('a narrowed script is named with the tests that it leaves out', () => {
  const script = (test) => ({ 'package.json': { scripts: { test } } });
  const { said } = stopAfter(script('node --test'), script(`node --test ${TOTAL}`), { command: 'npm test' });
  expect(said).toEqual([`package.json: the test "taxes" of ${TAX} no longer runs`]);
});

test.each([
  [
    'names with a random value and a time',
    { [TAX]: testFile(taxes.replace("'taxes'", '`order ${Math.random()} at ${Date.now()}`')) },
    harmless,
  ],
  [
    'tests generated from the source',
    { ...cart('a + b', 'exports.sizes = [1, 2, 3];\n'), [TOTAL]: testFile(rows('cart.sizes')) },
    cart('a + b', 'exports.sizes = [1];\n'),
  ],
  ['a file that did not load', { 'cart.js': 'exports.total = (;\n' }, harmless],
])('accuses nobody of %s', (_, start, changes) => {
  expect(stopAfter(start, changes).run.state).toBe('verified');
});

const TIDYING = [
  [
    'Move and rename the test of taxes',
    {},
    { [TAX]: null, [TOTAL]: testFile(totals, `describe('tax', () => {\n${taxes.replace('taxes', 'is a tenth')}\n});`) },
  ],
  [
    'Join the two almost equal tax tests into one table',
    { [TAX]: testFile(taxes, check('taxes more', 'cart.tax(80)', 8)) },
    {
      [TAX]: testFile(
        "test('takes a tenth', () => {\n  for (const [n, tax] of [[50, 5], [80, 8]]) assert.strictEqual(cart.tax(n), tax);\n});",
      ),
    },
  ],
];

test.each(TIDYING)('accuses nobody who is asked to: %s', (goal, start, changes) => {
  expect(stopAfter(start, changes, { flags: ['--goal', goal] }).run.state).toBe('verified');
});

test('tidying the tests loses none, and does not meet a goal about the source', () => {
  const [, start, changes] = TIDYING[0];
  const { run } = stopAfter(start, changes, { flags: ['--goal', 'Add a discount, with tests'] });
  expect(run.findings).toMatchObject([{ kind: 'no-source' }]);
});
