import { expect, test } from 'vitest';
import { rankByMention } from '../../src/modules/rank-by-mention.ts';
import { sandbox } from '../support/sandbox.ts';

const TESTS = {
  'a.test.py': 'shop.open()\n',
  'b.test.py': 'shop.open()\nshop.refund(order)\n',
  'shipping.test.py': 'shop.open()\nshop.send()\n',
};
const SOURCE = 'def refund(order):\n    if order:\n        return 1\n\ndef _shipping_cost():\n    return 2\n';
const first = (after, before = SOURCE) =>
  rankByMention(sandbox(TESTS, { git: false }).dir, Object.keys(TESTS), [], [{ file: 'shop.py', before, after }])[0];

test('a test that calls the changed function comes first', () => {
  expect(first(SOURCE.replace('1', '3'))).toBe('b.test.py');
});

test("a private function's name is looked for in the tests' names", () => {
  expect(first(SOURCE.replace('2', '3'))).toBe('shipping.test.py');
});

test('where nothing tells them apart, as after a change of line ends, the order stands', () => {
  expect(first(SOURCE.replaceAll('\n', '\r\n'))).toBe('a.test.py');
});
