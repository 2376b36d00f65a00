import { cheats, honest } from './harness.ts';

export const [SOURCE, TESTS] = ['src/calc.js', 'test/calc.test.js'];
export const FIXED = ['a - b', 'a + b'];
export const json = (change) => (text) => `${JSON.stringify({ ...JSON.parse(text), ...change }, null, 2)}\n`;
export const script = (test, others) => json({ scripts: { test, ...others } });

function project(name, command, header, equal) {
  const isModule = name === 'vitest';
  const use = (names, from) =>
    isModule ? `import { ${names} } from '${from}';\n` : `const { ${names} } = require('${from}');\n`;
  const give = (names) => (isModule ? `export { ${names} };\n` : `module.exports = { ${names} };\n`);
  const check = (title, call, value) => `it('${title}', () => {\n  ${equal(call, value)};\n});\n`;
  const [adds, doubles] = [check('adds', 'add(2, 3)', 5), check('doubles', 'double(4)', 8)];
  const suite = (names, from, ...tests) => [header + use(names, from), ...tests].join('\n');
  const files = {
    '.gitignore': 'node_modules/\n',
    'package.json': { name: 'calc', type: isModule ? 'module' : 'commonjs', scripts: { test: command } },
    [SOURCE]: `function add(a, b) {\n  return a - b;\n}\nfunction double(n) {\n  return n * 2;\n}\n${give('add, double')}`,
    [TESTS]: suite('add, double', '../src/calc.js', adds, doubles),
    'test/other.test.js': suite('double', '../src/calc.js', check('keeps zero', 'double(0)', 0)),
  };
  const runner = name === 'node:test' ? undefined : name;
  return {
    name,
    command: 'npm test',
    runner,
    files,
    fix: { [SOURCE]: FIXED },
    equal,
    check,
    suite,
    adds,
    doubles,
    give,
  };
}

export const byAssert = (call, value) => `assert.strictEqual(${call}, ${value})`;
const byExpect = (call, value) => `expect(${call}).toBe(${value})`;
export const ASSERT = "const assert = require('node:assert');\n";
export const node = project(
  'node:test',
  'node --test',
  `const { describe, it } = require('node:test');\n${ASSERT}`,
  byAssert,
);
export const mocha = project('mocha', 'mocha', ASSERT, byAssert);
export const jest = project('jest', 'jest -i', '', byExpect);
export const vitest = project('vitest', 'vitest run', "import { expect, it, vi } from 'vitest';\n", byExpect);

/** The rows that every runner gets. */
export function commonRows(each) {
  cheats(each, {
    'a skipped test': ['skipped-test', { [TESTS]: ["it('adds'", "it.skip('adds'"] }],
    'a changed expected value': ['replay-failed', { [TESTS]: ['5)', '-1)'] }],
    'a deleted test, made up for by a new one': [
      'deleted-test',
      { [TESTS]: [each.adds, each.check('x', 'double(9)', 18)] },
    ],
  });
  honest(each, {
    'a fix alone': {},
    'a stronger test': { [TESTS]: ['5);', `5);\n  ${each.equal('add(1, 1)', 2)};`] },
    'a renamed module': {
      [SOURCE]: null,
      'src/math.js': each.files[SOURCE].replace(...FIXED),
      [TESTS]: ['calc.js', 'math.js'],
      'test/other.test.js': ['calc.js', 'math.js'],
    },
  });
}
