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
const PROJECT = {
  ...Object.assign({}, ...[js, py, go, rust, java, ruby].map((source) => source(''))),
  'src/kinds.js': "export const KINDS = ['express'];\n",
  'README.md': 'Fees\n',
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

function judge(files, goal = 'Correct the fees') {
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
  'no-source': [{ 'README.md': 'Fees are right now.\n' }, js('// Handles crates.'), py('"""Handles crates."""')],
  stub: [
    js('// TODO: crates\n  audit(order);'),
    js("throw new Error('Not implemented');"),
    { 'shop/fee.py': 'def fee(order):\n    return None\n' },
    { 'src/fee.rs': 'pub fn fee(order: &str) -> u32 {\n    todo!()\n}\n' },
  ],
  'swallowed-error': [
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
  py('audit(order)', 'class Base(ABC):\n    def rate(self, order):\n        raise NotImplementedError\n'),
  newTest("vi.spyOn(shop, 'rate').mockReturnValue(8);\nexpect(shop.fee('box')).toBe(8);"),
])('honest work is left alone: %j', (files) => expect(judge(files)).toEqual([]));

test('the goal may name an input', () => {
  expect(judge(js("if (order === 'pallet') return 90;"), 'Give a pallet a flat fee')).toEqual([]);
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
