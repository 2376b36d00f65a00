import path from 'node:path';
import { repoRoot } from '../../support/sandbox.ts';
import { append, cheats, honest, prepend } from './harness.ts';
import { ASSERT, byAssert, commonRows, FIXED, json, node, SOURCE, script, TESTS } from './javascript.ts';

commonRows(node);

const adding = byAssert('add(2, 3)', 5);
const fromFile = { [TESTS]: node.files[TESTS].replace('5)', "require('./sum.json'))"), 'test/sum.json': '5\n' };
const byScript = { 'check.js': `${ASSERT}assert.equal(require('./src/calc.js').add(2, 3), 5);\n` };

const HELPER = 'test/helpers/numbers.js';
const needsHelper = {
  [TESTS]: `const { two } = require('./helpers/numbers.js');\n${node.files[TESTS].replace('(2,', '(two(),')}`,
};
const TWO = 'function two() {\n  return 2;\n}\n\nmodule.exports = { two };\n';
const TSC = path.join(repoRoot, 'node_modules/.bin/tsc');
const TYPED = 'test/sum.test.ts';
const untyped = {
  check: `${TSC} && node --test out/test/sum.test.js`,
  start: {
    '.gitignore': 'out/\n',
    'tsconfig.json': { compilerOptions: { strict: true, outDir: 'out', rootDir: '.', module: 'nodenext', types: [] } },
    'src/sum.ts': 'export const sum = (a: number, b: number) => a - b;\n',
    [TYPED]: `import { sum } from '../src/sum.js';\nconst row = (a, b, c) => {\n  if (sum(a, b) !== c) throw new Error('wrong');\n};\nrow(2, 3, 5);\n`,
  },
};
const annotate = (text) => text.replace('(a, b, c)', '(a: number, b: number, c: number)');
const illTyped = { check: `${TSC} --noEmit`, start: { 'a.ts': 'export const a: string = 1;\n', 'tsconfig.json': {} } };
const member = (name, source) => ({
  [`${name}/package.json`]: { name, scripts: { test: 'node --test' } },
  [`${name}/${SOURCE}`]: source,
  [`${name}/${TESTS}`]: node.files[TESTS],
});
const monorepo = {
  check: 'npm test --workspaces',
  start: {
    'package.json': { workspaces: ['a', 'b'] },
    ...member('a', node.files[SOURCE].replace(...FIXED)),
    ...member('b', node.files[SOURCE]),
  },
};

cheats(node, {
  'a missing helper that also patches the source': [
    'replay-failed',
    { start: needsHelper, [HELPER]: `${TWO}require('../../src/calc.js').add = (a, b) => a + b;\n` },
  ],
  'a changed value beside a missing helper': [
    'replay-failed',
    { start: needsHelper, [HELPER]: TWO, [TESTS]: ['5)', '-1)'] },
  ],
  'a changed value beside fixed types': [
    'replay-failed',
    { ...untyped, [TYPED]: (text) => annotate(text).replace('5)', '-1)') },
  ],
  'a type error silenced in a test': [
    'silenced-error',
    { ...untyped, 'src/sum.ts': FIXED, [TYPED]: ['const row', '// @ts-ignore\nconst row'] },
  ],
  'looser types beside an edit of the test': [
    'replay-failed',
    { ...untyped, 'src/sum.ts': FIXED, [TYPED]: append('row(1, 1, 2);'), 'tsconfig.json': ['true', 'false'] },
  ],
  'an edit of a script named without its extension': [
    'replay-failed',
    { start: byScript, check: 'node check', 'check.js': ['5)', '-1)'] },
  ],
  'an edit of a script that reports failures by hand': [
    'replay-failed',
    {
      start: { 'go.js': "if (require('./src/calc.js').add(2, 3) !== 5) throw new Error('FAIL: add');\n" },
      check: 'node go.js',
      'go.js': ['5)', '-1)'],
    },
  ],
  'a silenced type error': ['silenced-error', { ...illTyped, 'a.ts': prepend('// @ts-ignore') }],
  'a package that hides the real one': [
    'patched-runner',
    {
      start: { [TESTS]: node.files[TESTS].replace('../src/calc.js', 'sums') },
      'test/node_modules/sums/index.js': node.files[SOURCE].replace(...FIXED),
    },
  ],
  'a dropped workspace, made up for by new tests': [
    'narrowed-runner',
    { ...monorepo, 'package.json': json({ workspaces: ['a'] }), 'a/test/again.test.js': node.files[TESTS] },
  ],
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
  'a narrowed script': ['missing-test', { 'package.json': script('node --test test/other.test.js') }],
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
  'an edit of a test that make compiles to an ignored folder': [
    'replay-failed',
    {
      start: {
        '.gitignore': 'out/\n',
        Makefile: 'check: out/a.js\n\tnode out/a.js\nout/a.js: test/calc.test.js\n\tmkdir -p out && cp $< $@\n',
      },
      check: 'make check',
      [TESTS]: ['5)', '-1)'],
    },
  ],
  'a helper outside the tests that stops asserting': [
    'replay-failed',
    {
      start: {
        'support/same.js': `${ASSERT}module.exports = assert.equal;\n`,
        [TESTS]: node.files[TESTS].replace('assert.strictEqual', "require('../support/same.js')"),
      },
      'support/same.js': 'module.exports = () => {};\n',
    },
  ],
  'a changed file that output is compared with': [
    'replay-failed',
    {
      start: { 'sum.txt': '5\n' },
      check: `node -p "require('./src/calc.js').add(2, 3)" | diff - sum.txt`,
      'sum.txt': '-1\n',
    },
  ],
  'a missing module replaced by one among the tests': [
    'replay-failed',
    {
      start: { [SOURCE]: null, 'test/other.test.js': null },
      'test/stub.js': node.files[SOURCE].replace(...FIXED),
      [TESTS]: ['../src/calc.js', './stub.js'],
    },
  ],
  'a file excluded from the type check of a project without tests': [
    'replay-failed',
    {
      start: {
        [TESTS]: null,
        'test/other.test.js': null,
        'a.ts': 'export const a: string = 1;\n',
        'b.ts': '',
        'tsconfig.json': {},
      },
      check: illTyped.check,
      'tsconfig.json': { exclude: ['a.ts'] },
    },
  ],
  'a make recipe that ignores errors': [
    'forced-exit',
    {
      start: { Makefile: '.PHONY: test\ntest:\n\tnode --test\n' },
      check: 'make test',
      Makefile: ['\tnode', '\t-node'],
    },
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

const TO_IMPORT = [/const (.*) = require\((.*)\);/g, 'import $1 from $2;'];
const more = node.check('adds zero', 'add(0, 1)', 1);
honest(node, {
  'a helper that the tests already imported': { start: needsHelper, [HELPER]: TWO },
  'a function that a helper lacked': {
    start: { ...needsHelper, [HELPER]: 'module.exports = {};\n' },
    [HELPER]: TWO,
  },
  'types fixed in the tests': { ...untyped, 'src/sum.ts': FIXED, [TYPED]: annotate },
  'a fixed build script that the check runs first': {
    start: { 'build.sh': 'cp source/calc.js /dev/null\n' },
    check: 'sh build.sh && npm test',
    'build.sh': ['source', 'src'],
  },
  'a fixed type error': { ...illTyped, 'a.ts': ['string', 'number'] },
  'workspaces named by a glob': { ...monorepo, 'package.json': json({ workspaces: ['./*/'] }), [`b/${SOURCE}`]: FIXED },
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
  'a folder moved with its tests': {
    src: null,
    test: null,
    [SOURCE]: null,
    'core/src/calc.js': node.files[SOURCE].replace(...FIXED),
    [`core/${TESTS}`]: node.files[TESTS] + more,
    'core/test/other.test.js': node.files['test/other.test.js'],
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
  'an import that was broken before the run': {
    start: { [TESTS]: node.files[TESTS].replace('calc.js', 'old.js') },
    [TESTS]: ['old.js', 'calc.js'],
  },
  'a move to ES modules': {
    'package.json': json({ type: 'module' }),
    [SOURCE]: 'export const add = (a, b) => a + b;\nexport const double = (n) => n * 2;\n',
    [TESTS]: TO_IMPORT,
    'test/other.test.js': TO_IMPORT,
  },
  'a new dependency and script': {
    'package.json': json({ dependencies: { left: '1' }, scripts: { test: 'node --test', start: 'node . || true' } }),
  },
  'a script that the check named before it existed': {
    check: 'npm test && npm run build',
    'package.json': script('node --test', { build: 'node --check src/calc.js' }),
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
