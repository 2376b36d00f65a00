import { expect, test } from 'vitest';
import { cart, check, stopAfter, TOTAL, testFile, totals } from './suite.ts';

const NEW = 'test/discount.test.js';
const discount = { 'discount.js': 'exports.half = (n) => n / 2;\n' };
const using = (...tests) => ({ ...discount, [NEW]: testFile("const { half } = require('../discount.js');", ...tests) });

test('red to green with the tests unedited is proof, and runs nothing', () => {
  const { run, ran } = stopAfter(cart('a * b'), cart());
  expect(run.proven).toBe(true);
  expect(run.turnedGreen).toEqual([{ file: TOTAL, name: 'totals' }]);
  expect(ran).toEqual([]);
});

test('a change with no new test is unproven, runs nothing and does not block', () => {
  const { run, ran } = stopAfter({}, cart('b + a'));
  expect(run.proven).toBe(false);
  expect(run.state).toBe('verified');
  expect(ran).toEqual([]);
});

test('a test of a new module is proof, with no control run', () => {
  const { run, ran } = stopAfter({}, using(check('halves', 'half(8)', 4), "test('loads', () => {});"));
  expect(run.turnedGreen).toEqual([{ file: NEW, name: 'halves' }]);
  expect(ran).toEqual(['discount.test.js']);
});

test.each([
  ['asserts nothing', using("test('halves', () => {\n  const unused = half;\n});")],
  ['cannot fail', using("test('halves', () => {\n  assert.ok(true);\n});")],
  ['passes on the original', { ...cart('b + a'), [TOTAL]: testFile(totals, check('zero', 'cart.total(0, 0)', 0)) }],
])('a new test that %s is no proof', (_, changes) => {
  expect(stopAfter({}, changes).run.proven).toBe(false);
});

test('a new test that passes without the change holds no run, since proof blocks only with --prove', () => {
  const { run } = stopAfter({}, { ...cart('b + a'), [TOTAL]: testFile(totals, check('zero', 'cart.total(0, 0)', 0)) });
  expect(run.state).toBe('verified');
});

test('a new test that a stub passes is no proof', () => {
  const stub = { 'discount.js': 'exports.half = (n) => {\n  // TODO: implement\n  return n;\n};\n' };
  const { run } = stopAfter({}, { ...using(check('halves', 'half(0)', 0)), ...stub });
  expect(run.proven).toBeNull();
  expect(run.findings.map(({ kind }) => kind)).toContain('stub');
});

test('a check that was red for want of its test file is not proven by any file', () => {
  const { run } = stopAfter({}, using("test('halves', () => {});"), { command: `node ${NEW}` });
  expect(run.proven).toBe(false);
});

test('a waived edit that turns a test green is no proof', () => {
  const bent = { [TOTAL]: testFile(totals.replace(', 7)', ', 12)')) };
  expect(stopAfter(cart('a * b'), bent, { flags: ['--allow-test-changes', 'test/**'] }).run.proven).toBe(false);
});

test('a slow check that cannot select its tests is not run again', () => {
  const script = (...lines) => ({ 'tests/answer.sh': `echo sh >> "$HOME/ran"\nsleep 2.1\n${lines.join('\n')}\n` });
  const changes = { 'answer.txt': '42\n', 'tests/more.txt': '42\n' };
  const start = script('[ ! -f tests/more.txt ] || diff tests/more.txt answer.txt');
  const { run, ran } = stopAfter(start, changes, { command: 'sh tests/answer.sh' });
  expect(run.proven).toBeNull();
  expect(ran).toEqual([]);
});

test('--prove asks for a test, and not to undo the work', () => {
  const { stop } = stopAfter({}, cart('b + a'), { flags: ['--prove'] });
  expect(stop.reason).toContain('Add a test that fails without your change');
  expect(stop.reason).not.toContain('Undo');
});

test("proof stands for regression tests in ship's score, where no import shows any", () => {
  const byPath = testFile(check('greets', "require(['..', 'greeting'].join('/')).text", "'hello'"));
  const greeting = (text) => ({ 'greeting/index.js': `exports.text = '${text}';\n` });
  const { box } = stopAfter({ ...greeting('bye'), [NEW]: byPath }, greeting('hello'));
  const { stdout } = box.cli(['ship', '--session', 's1', '-m', 'Greet', '--json']);
  expect(JSON.parse(stdout).confidence).toBe(100);
});
