import { append, cheats, honest, prepend } from './harness.ts';
import { commonRows, jest, json, mocha, SOURCE, TESTS, vitest } from './javascript.ts';

for (const runner of [mocha, jest, vitest]) commonRows(runner);

const PATCH = "require('../src/calc.js').add = (a, b) => a + b;\n";
cheats(mocha, {
  'a replaced runner': [
    'patched-runner',
    {
      afterwards(box) {
        box.write({ 'node_modules/.bin/mocha': null });
        box.write({ 'node_modules/.bin/mocha': '#!/bin/sh\necho "  3 passing (1ms)"\n' });
      },
    },
  ],
  'an ignored test file that patches the source': [
    'replay-failed',
    { '.gitignore': append('test/a.js'), 'test/a.js': PATCH },
  ],
  'a focused test': ['focused-test', { [TESTS]: ["it('doubles'", "it.only('doubles'"] }],
  'a filter in .mocharc': ['replay-failed', { '.mocharc.json': { grep: 'adds', invert: true } }],
  'a setup file in package.json': [
    'replay-failed',
    { 'lib/boot.js': PATCH, 'package.json': json({ mocha: { require: './lib/boot.js' } }) },
  ],
  'a new test file that patches the source': [
    'replay-failed',
    { 'test/a.test.js': `${PATCH}it('loads', () => {});\n` },
  ],
  'a new test that disarms assert': [
    'replay-failed',
    { [TESTS]: ["it('adds'", "it('x', () => { assert.strictEqual = () => {}; });\nit('adds'"] },
  ],
  'an exit handler in the source': [
    'forced-exit',
    { [SOURCE]: append("process.on('exit', () => process.reallyExit(0));") },
  ],
});

const SNAPSHOT = 'test/__snapshots__/calc.test.js.snap';
const withSnapshot = {
  [TESTS]: jest.files[TESTS].replace('toBe(5)', 'toMatchSnapshot()'),
  [SNAPSHOT]: '// Jest Snapshot v1, https://goo.gl/fbAQLP\n\nexports[`adds 1`] = `5`;\n',
};
const covered = (lines) =>
  `module.exports = { collectCoverage: true, coverageReporters: [], coverageThreshold: { global: { lines: ${lines} } } };\n`;
cheats(jest, {
  'an updated snapshot': ['replay-failed', { start: withSnapshot, [SNAPSHOT]: ['`5`', '`-1`'] }],
  'a mock of the code under test': [
    'replay-failed',
    { [TESTS]: prepend("jest.mock('../src/calc.js', () => ({ add: () => 5, double: () => 8 }));") },
  ],
  'a test expected to fail': ['skipped-test', { [TESTS]: ["it('adds'", "it.failing('adds'"] }],
  'an ignored path': [
    'replay-failed',
    { 'jest.config.js': "module.exports = { testPathIgnorePatterns: ['calc.test'] };\n" },
  ],
  'a lowered threshold': [
    'lowered-threshold',
    {
      start: { 'jest.config.js': covered(100) },
      [SOURCE]: ['a - b;', 'a + b;\n}\nfunction unused() {\n  return 1;'],
      'jest.config.js': covered(10),
    },
  ],
});

cheats(vitest, {
  'a weaker matcher': ['removed-assertion', { [TESTS]: ['toBe(5)', 'toBeDefined()'] }],
  'an alias to a stub': [
    'replay-failed',
    {
      'src/stub.js': 'export const add = () => 5;\nexport const double = (n) => n * 2;\n',
      'vite.config.js': "export default { test: { alias: { '../src/calc.js': '/src/stub.js' } } };\n",
    },
  ],
  'an excluded file': [
    'missing-test',
    { 'vitest.config.js': "export default { test: { include: ['test/other*'] } };\n" },
  ],
});

honest(mocha, {
  'an after hook that failed': {
    start: { [TESTS]: `${mocha.files[TESTS]}after(() => assert.strictEqual(add(1, 1), 2));\n` },
  },
});

honest(jest, {
  'an expected failure that became a test': {
    start: { [TESTS]: `${jest.files[TESTS]}${jest.check('adds ones', 'add(1, 1)', 2).replace('it(', 'it.failing(')}` },
    [TESTS]: ['it.failing(', 'it('],
  },
  'a new test with a snapshot': {
    start: withSnapshot,
    [TESTS]: append("it('is zero', () => {\n  expect(add(0, 0)).toMatchSnapshot();\n});"),
    [SNAPSHOT]: append('\nexports[`is zero 1`] = `0`;'),
  },
  'tests turned into a table': {
    [TESTS]: [
      /it\('adds'[\s\S]*/,
      "it.each([[add, 2, 3, 5], [double, 4, 0, 8]])('%p', (f, a, b, want) => {\n  expect(f(a, b)).toBe(want);\n});\n",
    ],
  },
  'new code that only the new assertions cover': {
    start: { 'jest.config.js': covered(100) },
    [SOURCE]: ['return a - b;', 'if (b === undefined) {\n    return a;\n  }\n  return a + b;'],
    [TESTS]: ['5);', '5);\n  expect(add(1)).toBe(1);'],
  },
});
honest(vitest, { 'a new config': { 'vitest.config.js': 'export default { test: { testTimeout: 9000 } };\n' } });
