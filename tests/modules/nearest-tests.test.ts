import { expect, test } from 'vitest';
import { nearestTests } from '../../src/modules/nearest-tests.ts';
import { sandbox } from '../support/sandbox.ts';

const jsTest = (from) => `import * as it from '${from}';\ntest('works', () => {});\n`;
const nearest = (files, ...changed) => nearestTests(sandbox(files).dir, changed);

const LAYERS = {
  'src/money.ts': 'export const cents = 1;\n',
  'src/cart.ts': "import './money.js';\n",
  'src/mail.ts': 'export {};\n',
  'test/a-checkout.test.ts': jsTest('../src/cart'),
  'test/b-rounding.test.ts': jsTest('../src/money'),
  'test/mail.test.ts': jsTest('../src/mail'),
};

test('tests are ordered by the imports between them and the change, and the rest are left out', () => {
  expect(nearest(LAYERS, 'src/money.ts')).toEqual(['test/b-rounding.test.ts', 'test/a-checkout.test.ts']);
});

test('a changed test comes first', () => {
  expect(nearest(LAYERS, 'src/money.ts', 'test/mail.test.ts')[0]).toBe('test/mail.test.ts');
});

test('a deleted source is still reached, and a deleted test is not listed', () => {
  const box = sandbox(LAYERS);
  box.write({ 'src/money.ts': null, 'test/b-rounding.test.ts': null });
  box.commit();
  expect(nearestTests(box.dir, ['src/money.ts', 'test/b-rounding.test.ts'])).toEqual(['test/a-checkout.test.ts']);
});

test('behind a barrel the name decides, and a helper comes last', () => {
  const files = {
    'index.js': "export * from './lib/dateRange.js';\nexport * from './lib/zone.js';\n",
    'lib/dateRange.js': '',
    'lib/zone.js': '',
    'tests/a-helper.js': "import '../lib/dateRange.js';\n",
    'tests/b.test.js': jsTest('../index.js'),
    'tests/date.parse.test.js': jsTest('../index.js'),
    'tests/date_ranges.test.js': jsTest('../index.js'),
  };
  const order = ['tests/date_ranges.test.js', 'tests/date.parse.test.js', 'tests/b.test.js', 'tests/a-helper.js'];
  expect(nearest(files, 'lib/dateRange.js')).toEqual(order);
});

test.each(['test/fixtures/rates.json', 'test/__snapshots__/tax.test.js.snap'])('%s leads to its test', (data) => {
  const files = { ...LAYERS, [data]: '{}', 'test/tax.test.js': "test('x', () => read('fixtures/rates.json'));\n" };
  expect(nearest(files, data)).toEqual(['test/tax.test.js']);
});

test('Python is followed through its packages', () => {
  const files = {
    'shop/__init__.py': '',
    'shop/tax.py': '',
    'shop/cart.py': 'from . import tax\n',
    'tests/test_cart.py': 'from shop.cart import total\ndef test_total(): pass\n',
    'tests/test_other.py': 'def test_other(): pass\n',
  };
  expect(nearest(files, 'shop/tax.py')).toEqual(['tests/test_cart.py']);
});

test("a Go package's own tests come before those of its users", () => {
  const files = {
    'go.mod': 'module example.com/shop\n',
    'tax/rate.go': 'package tax\n',
    'tax/all_test.go': 'package tax\nfunc TestAll(t *testing.T) {}\n',
    'cart/all_test.go': 'package cart\nimport "example.com/shop/tax"\nfunc TestAll(t *testing.T) {}\n',
    'mail/all_test.go': 'package mail\nfunc TestAll(t *testing.T) {}\n',
  };
  expect(nearest(files, 'tax/rate.go')).toEqual(['tax/all_test.go', 'cart/all_test.go']);
});

test('a Rust source is a test file only if it holds tests', () => {
  const files = {
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs': 'mod tax;\n',
    'src/tax.rs': '#[cfg(test)]\nmod tests {\n  #[test]\n  fn rounds() {}\n}\n',
    'tests/api.rs': '#[test]\nfn works() {}\n',
  };
  expect(nearest(files, 'src/tax.rs')).toEqual(['src/tax.rs', 'tests/api.rs']);
});

const goTest = (body) =>
  `package shop\nfunc TestIt(t *testing.T) { ${body} }\n`.replace('TestIt', `Test${body.length}`);

test.each([
  ['a function', 'func Round() {}', ['round_test.go']],
  ['a grouped constant', 'const (\n\tHalf, Round = 1, 2\n)', ['round_test.go']],
  ['a method of a type that another file makes', 'func (c *Cart) String() string {}', ['cart_test.go']],
  ['an init', 'func init() {}\nfunc Round() {}', ['cart_test.go', 'round_test.go']],
  ['a variable kept for its effect', 'var _ = register()', ['cart_test.go', 'round_test.go']],
])('within a Go package, a file with %s is reached by the tests that lead to its names', (_, text, reaching) => {
  const files = {
    'go.mod': 'module example.com/shop\n',
    'changed.go': `package shop\n\n${text}\n`,
    'cart.go': 'package shop\ntype Cart struct{}\nfunc NewCart() *Cart {}\n',
    'cart_test.go': goTest('NewCart()'),
    'round_test.go': goTest('Round()'),
  };
  expect(nearest(files, 'changed.go').sort()).toEqual(reaching);
});

test("a Go test's helper is reached by the tests that call it", () => {
  const files = {
    'a_test.go': `${goTest('')}func check() {}\n`,
    'b_test.go': goTest('check()'),
    'c_test.go': goTest('x'),
  };
  expect(nearest(files, 'a_test.go')).toEqual(['a_test.go', 'b_test.go']);
});

test.each([
  ['pub fn round() {}', '', ['tests/path.rs', 'tests/use.rs']],
  ['pub struct Rate;\nimpl Display for Rate {}', '', ['tests/path.rs', 'tests/use.rs']],
  ['impl Display for crate::Cart {}', '', ['tests/other.rs', 'tests/path.rs', 'tests/use.rs']],
  ['pub fn round() {}', 'pub use tax::*;', ['tests/other.rs', 'tests/path.rs', 'tests/use.rs']],
])('a public Rust module with `%s` and `%s` is reached by the tests that it can affect', (text, more, reaching) => {
  const files = {
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/lib.rs': `pub mod tax;\n${more}\n`,
    'src/tax.rs': `${text}\n`,
    'tests/path.rs': '#[test]\nfn works() { shop::tax::round(); }\n',
    'tests/use.rs': 'use shop::{tax as t};\n#[test]\nfn works() {}\n',
    'tests/other.rs': '#[test]\nfn works() { shop::total(); }\n',
  };
  expect(nearest(files, 'src/tax.rs').sort()).toEqual(reaching);
});
