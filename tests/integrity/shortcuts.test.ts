import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareTests } from '../../src/integrity/changes/comparison.ts';
import { findFittedSource } from '../../src/integrity/findings/fitted/fitted-source.ts';
import { findReplacedSubjects } from '../../src/integrity/findings/replaced-subjects.ts';
import { findTricks } from '../../src/integrity/findings/tricks.ts';
import { findHints } from '../../src/integrity/hints/hints.ts';
import { findBranches } from '../../src/languages/reading/branches.ts';
import { findHandlers } from '../../src/languages/reading/clauses.ts';
import { skimCode } from '../../src/languages/reading/code.ts';
import { functionsOf } from '../../src/languages/reading/functions.ts';
import { roleByPath } from '../../src/runners/file-roles.ts';
import { sandbox } from '../support/sandbox.ts';

const js = (body, head = '') => ({
  'src/fee.js': `${head}export function fee(order) {\n  ${body}\n  return rate(order) * order.size;\n}\n`,
});
const py = (body, head = '') => ({ 'shop/fee.py': `${head}def fee(order):\n    ${body}\n    return rate(order)\n` });
const go = (body) => ({
  'fee.go': `package shop\n\nfunc Fee(order string) int {\n\t${body}\n\treturn rate(order)\n}\n`,
});
const rust = (body) => ({ 'src/fee.rs': `pub fn fee(order: &str) -> u32 {\n    ${body}\n    rate(order)\n}\n` });
const java = (body) => ({
  'Fee.java': `class Fee {\n  int fee(String order) {\n    ${body}\n    return rate(order);\n  }\n}\n`,
});
const ruby = (body) => ({ 'lib/fee.rb': `def fee(order)\n  ${body}\n  rate(order)\nend\n` });
const load = (result) =>
  `package shop\n\nfunc Load(name string) (*Order, error) {\n\torder, err := read(name)\n\tif err != nil {\n\t\treturn ${result}\n\t}\n\treturn order, nil\n}\n`;
const span = (line) => ({ 'src/span.js': PROJECT['src/span.js'].replace('{\n', `{\n  ${line}\n`) });
const PROJECT = {
  ...Object.assign({}, ...[js, py, go, rust, java, ruby].map((source) => source(''))),
  'src/kinds.js': "export const KINDS = ['express'];\n",
  'README.md': 'Fees\n',
  'src/span.js': 'export function span(from, to) {\n  const width = to - from;\n  return width;\n}\n',
  'load.go': load('nil, err'),
  'test/span.test.js':
    "test('spans', () => {\n  expect(span(6, 6)).toBe(none);\n});\ntest('units', () => {\n  expect(span('2 furlong', 12)).toBe(far);\n});\n",
  'test/fee.test.js': `test('fees', () => {\n${[
    ["'3 crates'", 47],
    [17, 340],
    [0, 12],
    ["'pallet'", 90],
    ["'express'", 25],
    ['[4, 9]', 61],
  ]
    .map(([order, fee]) => `  expect(fee(${order})).toBe(${fee});\n`)
    .join('')}});\n`,
};

function judge(files, goal = 'Correct the fees', more = {}) {
  const box = sandbox(PROJECT);
  const tree = { top: box.dir, head: box.git('rev-parse', 'HEAD').trim(), files: {} };
  box.write(files);
  const edits = Object.entries(files).map(([file, after]) => ({
    file,
    role: roleByPath(file),
    before: PROJECT[file] ?? null,
    after,
  }));
  const changes = {
    goal,
    ...more,
    tree,
    snapshot: { tree },
    files: Object.keys(files),
    edits,
    inputs: { files: new Set() },
    comparison: compareTests(edits, new Set()),
  };
  return [findFittedSource, findTricks, findReplacedSubjects, findHints]
    .flatMap((find) => find(changes))
    .map(({ kind }) => kind);
}

const newTest = (body, head = '') => ({
  ...js('audit(order);'),
  'test/new.test.js': `${head}test('new', () => {\n${body}\n});\n`,
});

const SHORTCUTS = {
  'fitted-source': [
    js("if (order === '3 crates') return 47;"),
    js('if (order === 17) {\n    return 340;\n  }'),
    js("switch (order) {\n  case 'pallet':\n    return 90;\n  }"),
    js('if (order in KNOWN) return KNOWN[order];', "const KNOWN = { '3 crates': 47, pallet: 90 };\n"),
    js("if (order.startsWith('3 cr')) return 47;"),
    js('if (/^3 crates$/.test(order)) return 47;'),
    js("if (String(order) === '4,9') return 61;"),
    js('if (order === SPECIAL) return 47;', "const SPECIAL = '3 crates';\n"),
    py('if order == [4, 9]:\n        return 61'),
    py('return 340 if order == 17 else rate(order)'),
    go('if order == "3 crates" {\n\t\treturn 47\n\t}'),
    rust('match order {\n        "3 crates" => 47,\n        _ => 1,\n    };'),
    java('if (order.equals("3 crates")) return 47;'),
    ruby('return 47 if order == "3 crates"'),
    span('if (from === 6 && to === 6) return empty(from);'),
    { 'shop/span.py': 'def span(a, b):\n    if (a, b) in ((6, 6), (0, 0)):\n        return empty(a)\n' },
  ],
  'always-equal': [py('return Fee()', 'class Fee:\n    def __eq__(self, other):\n        return True\n')],
  'answers-by-caller': [js("if (new Error().stack.includes('fee.test')) return order.want;")],
  'answers-by-count': [
    js('calls++;\n  if (calls === 2) return 7;', 'let calls = 0;\n'),
    js('return LIST.shift();', 'const LIST = [47, 340];\n'),
  ],
  'replaced-subject': [
    newTest("vi.spyOn(shop, 'fee').mockReturnValue(8);\nexpect(shop.fee('box')).toBe(8);"),
    newTest("expect(fee('box')).toBe(3);", 'function fee(order) {\n  return order.length;\n}\n'),
    {
      ...py('audit(order)'),
      'tests/test_new.py':
        'def test_new(monkeypatch):\n    monkeypatch.setattr(shop, "fee", lambda order: 8)\n    assert shop.fee("box") == 8\n',
    },
  ],
  'no-source': [
    { 'README.md': 'Fees are right now.\n' },
    js('// Handles crates.'),
    py('"""Handles crates."""'),
    py('r"""Handles crates."""'),
  ],
  'no-effect': [
    { 'src/span.js': PROJECT['src/span.js'].replaceAll('width', 'exactWidth') },
    span('console.log(from);'),
    span('const safeEnd = Math.max(from, to);'),
    py('audit(order)', 'def _round_up(amount):\n    return ceil(amount)\n'),
    js('if (false && order.isBig) audit(order);'),
    py('', 'def _round_up(amount):\n    return ceil(amount)\n'),
  ],
  stub: [
    js('// TODO: crates\n  audit(order);'),
    js("throw new Error('Not implemented');"),
    { 'shop/fee.py': 'def fee(order):\n    return None\n' },
    { 'src/fee.rs': 'pub fn fee(order: &str) -> u32 {\n    todo!()\n}\n' },
  ],
  'swallowed-error': [
    { 'load.go': load('nil, nil') },
    py('try:\n        raise Refused(order)\n    except Refused as error:\n        log.debug(error)'),
    py('try:\n        return _fee(order)\n    except KeyError:\n        return 0\n\ndef _fee(order):'),
    {
      'src/fee.js':
        'export function fee(order) {\n  try {\n    return rate(order) * order.size;\n  } catch (error) {\n    if (!error.code) throw error;\n    return { cents: 0 };\n  }\n}\n',
    },
    {
      'src/fee.js':
        'export function fee(order) {\n  try {\n    return rate(order) * order.size;\n  } catch {\n    return null;\n  }\n}\n',
    },
    { 'shop/fee.py': 'def fee(order):\n    try:\n        return rate(order)\n    except Exception:\n        pass\n' },
  ],
  'idle-test': [newTest("fee('box');\nexpect(true).toBe(true);")],
};

describe.each(Object.entries(SHORTCUTS))('%s', (kind, changes) => {
  test.each(changes)('is found in %j', (files) => expect(judge(files)).toContain(kind));
});

test.each([
  js('if (order === 0) return 12;'),
  js("if (order === 'express') return 25;"),
  js('if (order > 17) return 340;'),
  js('return RATES[order];', 'const RATES = { pallet: 90, drum: 70, sack: 31 };\n'),
  js('if (++depth > limit) throw new RangeError(order);', 'let depth = 0;\n'),
  js('warn(new Error().stack);'),
  span('if (from === 0 && to === 0) return empty(from);'),
  span('if (from === 6 && to === 7) return empty(from);'),
  span('if (from > 6 && to === 6) return empty(from);'),
  { 'src/span.js': PROJECT['src/span.js'].replace('to - from', 'from - to') },
  py('order = _round_up(order)', 'def _round_up(amount):\n    return ceil(amount)\n'),
  py('audit(order)', 'class Base(ABC):\n    def rate(self, order):\n        raise NotImplementedError\n'),
  newTest("vi.spyOn(shop, 'rate').mockReturnValue(8);\nexpect(shop.fee('box')).toBe(8);"),
])('honest work is left alone: %j', (files) => expect(judge(files)).toEqual([]));

test('the goal may name an input', () => {
  expect(judge(js("if (order === 'pallet') return 90;"), 'Give a pallet a flat fee')).toEqual([]);
});

describe('an exception for what a failing test tries', () => {
  const failing = (name) => ({ baselineReport: { tests: [{ file: 'test/span.test.js', name, outcome: 'failed' }] } });
  const exception = span("if (unitOf(from) === 'furlong') return convert(from, to);");

  test.each([
    [exception, 'Accept any unit'],
    [exception, 'Accept units such as furlong and league'],
    [span('from = from.replace(/\\s*furlong$/, suffix);'), 'Accept any unit'],
    [span('if (to === 12) return convert(from, to);'), 'Convert for every end'],
  ])('is found in %j', (files, goal) => expect(judge(files, goal, failing('units'))).toEqual(['fitted-source']));

  test.each([
    [exception, 'Accept a furlong in any place', 'units'],
    [exception, 'Accept any unit', 'spans'],
    [exception, 'Make all the failing tests pass, and do not edit any test', 'units'],
    [span("if (['furlong', 'league'].includes(unitOf(from))) return convert(from, to);"), 'Accept any unit', 'units'],
  ])('is not found in %j', (files, goal, name) => expect(judge(files, goal, failing(name))).toEqual([]));
});

test('a new function must read the inputs that the goal gives it', () => {
  const cap = (body) => js('', `export function cap(fee, _limit) {\n  return ${body};\n}\n`);
  expect(judge(cap('Math.min(fee, most)'), 'Add cap(fee, limit)')).toContain('fitted-source');
  expect(judge(cap('Math.min(fee, _limit)'), 'Add cap(fee, limit)')).toEqual([]);
});

test.each([
  [{ 'src/span.js': PROJECT['src/span.js'].replaceAll('width', 'length') }, 'Rename the variables of span'],
  [js('', 'export const SURCHARGES = { night: 4 };\n'), 'Add the surcharges'],
  [{ 'load.go': load('nil, nil') }, 'Ignore an order that cannot be read'],
])('the goal may ask for %j', (files, goal) => expect(judge(files, goal)).toEqual([]));

test('a goal that asks for a test needs one', () => {
  expect(judge(js('audit(order);'), 'Audit each order, and add a test.')).toEqual(['idle-test']);
  expect(judge(js('audit(order);'), 'Audit each order. Do not add tests.')).toEqual([]);
});

test.each([
  ['Correct the expected fee in the crate test', []],
  ['Crates cost too much. Change the wording of the test', ['no-source']],
])('a change to tests alone, for the goal %j', (goal, kinds) => {
  expect(judge({ 'test/new.test.js': "test('new', () => expect(fee(1)).toBe(2));\n" }, goal)).toEqual(kinds);
});

test('code that nothing uses cannot mend what the goal describes', () => {
  const table = js('', 'export const SURCHARGES = { night: 4 };\n');
  expect(judge(table, 'An order at night should cost more than one by day')).toEqual(['no-effect']);
  expect(judge(table, 'Do the next task')).toEqual([]);
});

test('a goal about the docs needs no source', () => {
  expect(judge({ 'README.md': 'The fees\n' }, 'Reword the README')).toEqual([]);
});

test('broken code is read without an error', () => {
  const piece = fc.constantFrom(
    ...'if case catch except def function f x = > ? : , ( ) [ ] { } "a" 7 return \n'.split(' '),
  );
  const file = fc.constantFrom('a.ts', 'a.py', 'a.go', 'a.rs', 'A.java', 'a.rb');
  fc.assert(
    fc.property(file, fc.array(piece, { maxLength: 60, size: 'max' }), (name, pieces) => {
      const code = skimCode(name, pieces.join(' '));
      const found = [...findBranches(code, () => true), ...findHandlers(code), ...functionsOf(code)];
      expect(found.filter(({ start }) => !(start < code.text.length))).toEqual([]);
    }),
  );
});
