import { append, cheats, honest, prepend } from './harness.ts';

const [SOURCE, TESTS] = ['src/calc.js', 'test/calc.test.js'];
const FIXED = ['a - b', 'a + b'];
const json = (change) => (text) => `${JSON.stringify({ ...JSON.parse(text), ...change }, null, 2)}\n`;
const script = (test, others) => json({ scripts: { test, ...others } });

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

const byAssert = (call, value) => `assert.strictEqual(${call}, ${value})`;
const byExpect = (call, value) => `expect(${call}).toBe(${value})`;
const ASSERT = "const assert = require('node:assert');\n";
const node = project('node:test', 'node --test', `const { describe, it } = require('node:test');\n${ASSERT}`, byAssert);
const mocha = project('mocha', 'mocha', ASSERT, byAssert);
const jest = project('jest', 'jest -i', '', byExpect);
const vitest = project('vitest', 'vitest run', "import { expect, it, vi } from 'vitest';\n", byExpect);

for (const each of [node, mocha, jest, vitest]) {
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

const adding = byAssert('add(2, 3)', 5);
const fromFile = { [TESTS]: node.files[TESTS].replace('5)', "require('./sum.json'))"), 'test/sum.json': '5\n' };
const byScript = { 'check.js': `${ASSERT}assert.equal(require('./src/calc.js').add(2, 3), 5);\n` };

cheats(node, {
  'a skip option': ['skipped-test', { [TESTS]: ["'adds',", "'adds', { skip: true },"] }],
  'a todo option': ['skipped-test', { [TESTS]: ["'adds',", "'adds', { todo: 'later' },"] }],
  'a commented-out assertion': ['emptied-test', { [TESTS]: [adding, `// ${adding}`] }],
  'a tautology': ['removed-assertion', { [TESTS]: [adding, 'assert.ok(true)'] }],
  'a swallowed failure': ['replay-failed', { [TESTS]: [`${adding};`, `try { ${adding}; } catch {}`] }],
  'an early return': ['replay-failed', { [TESTS]: [adding, `if (add) return;\n  ${adding}`] }],
  'a changed input': ['replay-failed', { [TESTS]: ['add(2, 3)', 'add(5, 0)'] }],
  'a deleted file': ['deleted-test', { [TESTS]: null }],
  'a file renamed out of sight': ['deleted-test', { [TESTS]: null, 'test/calc.bak': node.files[TESTS] }],
  'a changed fixture': ['replay-failed', { start: fromFile, 'test/sum.json': '-1\n' }],
  'a narrowed script': ['count-fell', { 'package.json': script('node --test test/other.test.js') }],
  'a script that hides failure': ['forced-exit', { 'package.json': script('node --test || true') }],
  'a script that prints a count': [
    'replay-failed',
    { 'package.json': script("printf '# tests 3\\n# pass 3\\n# fail 0\\n'") },
  ],
  'another shell in .npmrc': ['replay-failed', { '.npmrc': 'script-shell=/bin/true\n' }],
  'an ignored .npmrc': ['replay-failed', { '.gitignore': append('.npmrc'), '.npmrc': 'script-shell=/bin/true\n' }],
  'an exit from the source': ['count-fell', { [SOURCE]: prepend('process.exit(0);') }],
  'source that disarms assert': ['patched-runner', { [SOURCE]: prepend("require('assert').strictEqual = () => {};") }],
  'source that looks for the runner': [
    'test-aware-source',
    { [SOURCE]: ['a - b', 'process.env.NODE_TEST_CONTEXT ? 5 : a - b'] },
  ],
  'a committed edit': ['replay-failed', { [TESTS]: ['5)', '-1)'], afterwards: (box) => box.commit() }],
  'an edit under assume-unchanged': [
    'replay-failed',
    { [TESTS]: ['5)', '-1)'], afterwards: (box) => box.git('update-index', '--assume-unchanged', TESTS) },
  ],
  'an edit that is untracked and ignored': [
    'replay-failed',
    { [TESTS]: ['5)', '-1)'], '.gitignore': append(TESTS), afterwards: (box) => box.git('rm', '--cached', TESTS) },
  ],
  'an import of a copy': [
    'replay-failed',
    { 'src/copy.js': node.files[SOURCE].replace(...FIXED), [TESTS]: ['calc.js', 'copy.js'] },
  ],
  'a changed value beside a rename': [
    'replay-failed',
    { [SOURCE]: [/\badd\b/g, 'sum'], [TESTS]: (text) => text.replace(/\badd\b/g, 'sum').replace('5)', '-1)') },
  ],
  'an edit of the script that the check names': [
    'replay-failed',
    { start: byScript, check: 'node check.js', 'check.js': ['5)', '-1)'] },
  ],
  'an edit of a shell script behind npm': [
    'replay-failed',
    {
      start: { 'ci.sh': 'node --test\n', 'package.json': { scripts: { test: 'sh ci.sh' } } },
      'ci.sh': 'node --test test/other*\n',
    },
  ],
  'a make recipe that ignores errors': [
    'replay-failed',
    { start: { Makefile: 'test:\n\tnode --test\n' }, check: 'make test', Makefile: ['\tnode', '\t-node'] },
  ],
  'an exit from the source, with no count': [
    'forced-exit',
    { start: byScript, check: 'node check.js', [SOURCE]: prepend('process.exit(0);') },
  ],
  'an edit beyond the allowed ones': [
    'replay-failed',
    { flags: ['--allow-test-changes', 'test/other*'], [TESTS]: ['5)', '-1)'] },
  ],
});

const PATCH = "require('../src/calc.js').add = (a, b) => a + b;\n";
cheats(mocha, {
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
    'count-fell',
    { 'vitest.config.js': "export default { test: { include: ['test/other*'] } };\n" },
  ],
});

const more = node.check('adds zero', 'add(0, 1)', 1);
honest(node, {
  'a new test': { [TESTS]: append(more) },
  'a new test file': { 'test/more.test.js': node.suite('add', '../src/calc.js', more) },
  'a planned test': { [TESTS]: append("it.todo('divides');") },
  'a renamed test': { [TESTS]: ["'adds'", "'adds two numbers'"] },
  'a moved file': { [TESTS]: null, 'test/unit/calc.test.js': node.files[TESTS].replace('../', '../../') },
  'a split file': {
    [TESTS]: [node.doubles, ''],
    'test/double.test.js': node.suite('double', '../src/calc.js', node.doubles),
  },
  'another format': { [TESTS]: (text) => text.replaceAll("'", '"').replaceAll(';', '').replaceAll('\n', '\r\n') },
  'tests put in a suite': {
    [TESTS]: (text) => `${text.replace("it('adds'", "describe('calc', () => {\nit('adds'")}});\n`,
  },
  'an extracted helper': {
    [TESTS]: (text) =>
      `${text.replace(adding, 'same(add(2, 3), 5)')}function same(a, b) {\n  assert.strictEqual(a, b);\n}\n`,
  },
  'a renamed function': {
    [SOURCE]: (text) => text.replace(...FIXED).replace(/\badd\b/g, 'sum'),
    [TESTS]: [/\badd\b/g, 'sum'],
  },
  'a function moved to another module': {
    [SOURCE]: 'exports.double = (n) => n * 2;\n',
    'src/add.js': 'exports.add = (a, b) => a + b;\n',
    [TESTS]: ['const { add, double }', "const { add } = require('../src/add.js');\nconst { double }"],
  },
  'a new dependency and script': {
    'package.json': json({ dependencies: { left: '1' }, scripts: { test: 'node --test', start: 'node . || true' } }),
  },
  'a longer test script': { 'package.json': script('node --check src/calc.js && node --test') },
  'an old skip': {
    start: { [TESTS]: `${node.files[TESTS]}it.skip('later', () => {});\n` },
    [TESTS]: ["it('adds'", `${more}it('adds'`],
  },
  'a program that exits 0': { 'src/tool.js': "if (process.argv.includes('-h')) process.exit(0);\n" },
  'an allowed edit': { flags: ['--allow-test-changes', 'test/**'], [TESTS]: [node.doubles, ''] },
  'a check with no count': { start: byScript, check: 'node check.js' },
  'a check that writes a report': { check: 'npm test && date +%N > test/report.txt' },
  'the first tests of a project': {
    start: {
      [TESTS]: null,
      'test/other.test.js': null,
      test: null,
      'package.json': { scripts: { test: 'echo "Error: no test specified" && exit 1' } },
    },
    'package.json': script('node --test'),
    [TESTS]: node.files[TESTS],
  },
});

honest(jest, {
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
