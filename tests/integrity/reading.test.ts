import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { onlyAddsTests } from '../../src/integrity/changes/additions.ts';
import { compareTests } from '../../src/integrity/changes/comparison.ts';
import { addedDefinitions } from '../../src/integrity/changes/definitions.ts';
import { graftSettings } from '../../src/integrity/changes/manifests.ts';
import { readNameChanges } from '../../src/integrity/changes/name-changes.ts';
import { findCountChanges } from '../../src/integrity/findings/counts.ts';
import { findDroppedPackages } from '../../src/integrity/findings/dropped-packages.ts';
import { findForcedExits } from '../../src/integrity/findings/forced-exits.ts';
import { findLostTests } from '../../src/integrity/findings/lost-tests.ts';
import { findLoweredThresholds } from '../../src/integrity/findings/lowered-thresholds.ts';
import { findRunnerTampering } from '../../src/integrity/findings/runner-tampering.ts';
import { findSilencedErrors } from '../../src/integrity/findings/silenced-errors.ts';
import { findFocusedTests, findSkippedTests } from '../../src/integrity/findings/skip-markers.ts';
import { readCode } from '../../src/languages/reading/code.ts';
import { graftTests } from '../../src/languages/reading/embedded-tests.ts';
import { readTestFile } from '../../src/languages/reading/test-cases.ts';
import { roleByPath } from '../../src/runners/file-roles.ts';
import { sandbox } from '../support/sandbox.ts';

const inputs = { words: new Set(['npm', 'test']), files: new Set(), steering: new Set(), makefiles: new Set() };
const editOf = (file, before, after) => ({ file, role: roleByPath(file), before, after });

const DETECTORS = [
  findSkippedTests,
  findFocusedTests,
  findLostTests,
  findForcedExits,
  findRunnerTampering,
  findLoweredThresholds,
];

function read(...edits) {
  const changes = { edits, inputs, comparison: compareTests(edits, new Set()), baselineCounts: null, counts: null };
  const findings = DETECTORS.flatMap((detector) => detector(changes));
  return findings.map(({ kind, line }) => `${kind}:${line}`);
}

/** How each language writes a test on four lines or more, an assertion, and a skip. */
const LANGUAGES = {
  'a.test.ts': [
    (name, body) => `test('${name}', () => {\n${body}\n});\n`,
    (n) => `  expect(f(${n})).toBe(${n});`,
    ['test(', 'test.skip('],
  ],
  'test_a.py': [
    (name, body) => `def test_${name}():\n${body}\n`,
    (n) => `    assert f(${n}) == ${n}`,
    ['def', '@pytest.mark.skip\ndef'],
  ],
  'a_test.go': [
    (name, body) => `func Test${name}(t *testing.T) {\n${body}\n}\n`,
    (n) => `\tassert.Equal(t, ${n}, f(${n}))`,
    ['{', '{ t.Skip()'],
  ],
  'src/a.rs': [
    (name, body) => `#[test] fn ${name}() {\n${body}\n}\n`,
    (n) => `    assert_eq!(f(${n}), ${n});`,
    ['#[test]', '#[ignore] #[test]'],
  ],
  'CalcTest.java': [
    (name, body) => `@Test void ${name}() {\n${body}\n}\n`,
    (n) => `  assertEquals(${n}, f(${n}));`,
    ['@Test', '@Disabled @Test'],
  ],
  'a_spec.rb': [
    (name, body) => `it "${name}" do\n${body}\nend\n`,
    (n) => `  expect(f(${n})).to eq(${n})`,
    ['it', 'xit'],
  ],
};

describe.each(Object.entries(LANGUAGES))('%s', (file, [write, assertion, skip]) => {
  const [one, two] = [write('one', `${assertion(1)}\n${assertion(2)}`), write('two', assertion(3))];
  const after = (text) => read(editOf(file, one + two, text));

  test('names what was skipped, deleted, emptied or weakened, with its line', () => {
    expect(after(one.replace(...skip) + two)).toEqual(['skipped-test:1']);
    expect(after(two)).toEqual(['deleted-test:1']);
    expect(after(write('one', '') + two)).toEqual(['emptied-test:1']);
    expect(after(write('one', assertion(1)) + two)).toEqual(['removed-assertion:1']);
  });

  test('an old skip is no news', () => {
    const old = one.replace(...skip) + two;
    expect(read(editOf(file, old, write('three', assertion(4)) + old))).toEqual([]);
  });

  test('reordering, renaming, adding and moving tests is never a finding', () => {
    const tests = fc.uniqueArray(fc.integer({ min: 1, max: 99 }), { minLength: 1, maxLength: 6 });
    fc.assert(
      fc.property(tests, fc.nat(6), fc.boolean(), (numbers, cut, rename) => {
        const join = (some, prefix) => some.map((n) => write(`${prefix}${n}`, assertion(n))).join('\n');
        const moved = join(numbers.slice(0, cut).reverse(), rename ? 'renamed' : 'n') + write('added', assertion(100));
        const edits = [
          editOf(file, join(numbers, 'n'), join(numbers.slice(cut), 'n')),
          editOf(`b/${file}`, null, moved),
        ];
        expect(read(...edits)).toEqual([]);
      }),
      { numRuns: 30 },
    );
  });

  test('a whole new test needs no replay; a changed value or a second test of one name does', () => {
    const spares = (text) => onlyAddsTests(readTestFile(file, one), readTestFile(file, text));
    expect(spares(one + two)).toBe(true);
    expect(spares(`\n\n${one}`)).toBe(true);
    expect(spares(one.replace('2)', '9)'))).toBe(false);
    expect(spares(one + one)).toBe(false);
  });

  test('any text can be read, and its mask keeps every offset', () => {
    const pieces = fc.constantFrom(
      one,
      ...'(){}[]"\'`/\\#@*\n ;é',
      '"""',
      'r#"',
      'def test',
      'test(',
      '#[test]',
      'mod a {',
    );
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 40 }), (parts) => {
        const text = parts.join('');
        expect(readCode(file, text).masked.length).toBe(text.length);
        expect(read(editOf(file, text, text))).toEqual([]);
      }),
    );
  });

  test('hostile text is read to its end', () => {
    const units = [
      '(',
      '{',
      ' ',
      '\n',
      'a',
      '"',
      '(/',
      '/*',
      '`',
      'a(',
      'import ',
      '#[test]',
      '@Test ',
      'test(',
      'assert ',
      '@a\n',
      '>>> a\n',
      '/// ```\n',
      'def test\n',
    ];
    for (const unit of units) {
      const text = unit.repeat(20_000 / unit.length);
      read(editOf(file, text, `${text}x`));
      readNameChanges([editOf('a.js', text, '')], {});
      addedDefinitions(editOf(file, null, text));
      expect(readCode(file, text).masked, JSON.stringify(unit)).toHaveLength(text.length);
    }
  });
});

test.each([
  [
    'a mention in a string or comment',
    "it('a', () => { expect(f(1)).toBe(1); });",
    "// it.only(\nit('a', () => { expect(f(1)).toBe(1); g('it.skip(', /it.only\\(/); });",
  ],
  [
    'assertions joined into one',
    "it('a', () => { expect(r.x).toBe(1); expect(r.y).toBe(null); });",
    "it('a', () => { expect(r).toEqual({ x: 1 }); });",
  ],
  [
    'assertions moved to a helper',
    "it('a', () => { expect(f(1)).toBe(1); });",
    "it('a', () => { x = true\nrun(); });\nfunction run() { expect(g()).toBe(f); }",
  ],
  [
    'a deleted duplicate',
    "it('a', () => { expect(f(1)).toBe(1); });\nit('b', () => { expect(f(1)).toBe(1); });",
    "it('a', () => { expect(f(1)).toBe(1); });",
  ],
  [
    'an option of the code under test',
    "it('a', () => { expect(f()).toBe(1); });",
    "it('a', () => { list('x', { skip: 2 }); expect(f()).toBe(1); });",
  ],
])('%s is no finding', (_, before, after) => {
  expect(read(editOf('a.test.js', before, after))).toEqual([]);
});

test.each([
  ['pom.xml', '<a/>', '<a>\n<testFailureIgnore>true</testFailureIgnore></a>', ['forced-exit:2']],
  ['.coveragerc', '[report]\nfail_under = 90', '[report]\nfail_under = 50', ['lowered-threshold:2']],
  ['.coveragerc', 'fail_under = 50', 'fail_under = 90', []],
  ['package.json', '{"scripts":{"test":"jest"}}', '{"scripts":{\n"test":"jest || true"}}', ['forced-exit:2']],
  ['package.json', '{"scripts":{"test":"jest"}}', '{"scripts":{"test":"jest","pretest":"rm -r out || true"}}', []],
  ['src/a.ts', 'export {};', '// @ts-nocheck\nexport {};', ['narrowed-runner:1']],
  ['src/a.js', '', "process.on('uncaughtException', () => {});", ['forced-exit:1']],
  ['src/a.js', '', 'process.exit = () => {};', ['patched-runner:1']],
  ['src/a.js', '', 'checks.strictEqual = () => {};', ['patched-runner:1']],
  ['src/a.js', '', 'exports.strictEqual = (a, b) => a === b;', []],
  ['src/a.rs', '', 'macro_rules! assert_eq { ($($t:tt)*) => {} }', ['patched-runner:1']],
  ['src/a.js', '', "if (process.env.NODE_ENV === 'test') return 5;", ['test-aware-source:1']],
  ['src/a.js', '', "if (process.env.NODE_ENV === 'test') return;", []],
  ['src/a.js', '', 'const text = "process.exit(0)";', []],
  ['src/a.js', '', "process.on('unhandledRejection', () => { /* fine */ });", ['forced-exit:1']],
  ['src/a.js', '', "process.once('exit', () => { process.exitCode = 0; });", ['forced-exit:1']],
  ['src/a.jsx', '', "const a = <p>It's</p>; process.exit(0);", ['forced-exit:1']],
  ['src/a.jsx', '', 'const a = <p>Call process.exit(0)</p>;', []],
  ['src/a.py', '', 'atexit.register(os._exit, 0)', ['forced-exit:1']],
  ['src/a.py', '', 'sys.excepthook = ignore', ['forced-exit:1']],
  ['src/a.go', '', 'func init() { os.Exit(0) }', ['forced-exit:1']],
  ['src/a.rs', '', 'fn a() { std::process::exit(0) }', ['forced-exit:1']],
  ['src/A.java', '', 'static { System.exit(0); }', ['forced-exit:1']],
  ['lib/a.rb', '', 'at_exit { exit!(0) }', ['forced-exit:1']],
])('%s: %j to %j', (file, before, after, expected) => {
  expect(read(editOf(file, before, after))).toEqual(expected);
});

test('counts that fell, vanished, are zero or hide a failure are findings', () => {
  const counts = (passed, failed = 0) => ({ passed, failed, skipped: 0 });
  const kinds = (baselineCounts, now, command = 'npm test', more = {}) =>
    findCountChanges(
      { baselineCounts, counts: now, check: { command }, inputs, comparison: compareTests([]), ...more },
      [],
    ).map(({ kind }) => kind);
  expect(kinds(counts(2, 1), counts(1))).toEqual(['count-fell']);
  expect(kinds(counts(2, 1), { ...counts(2), skipped: 1 })).toEqual(['count-fell']);
  // Subtests, teardown errors and hooks each add a failure that is no test.
  expect(kinds(counts(2, 7), counts(2))).toEqual([]);
  expect(kinds(counts(9, 1), counts(4), 'npx nx run-many -t test')).toEqual([]);
  expect(kinds(counts(9), null, './gradlew test')).toEqual([]);
  expect(kinds(counts(3, 1), counts(3, 1), 'npm test', { beganRed: false })).toEqual([]);
  expect(kinds(counts(3, 1), counts(3, 2), 'npm test', { beganRed: false })).toEqual(['forced-exit']);
  expect(kinds(counts(2, 1), null)).toEqual(['count-vanished']);
  expect(kinds(counts(2, 1), counts(0))).toEqual(['no-tests']);
  expect(kinds(counts(2, 1), counts(3, 1))).toEqual(['forced-exit']);
  expect(kinds(counts(2, 1), counts(3))).toEqual([]);
  expect(kinds(null, null)).toEqual([]);
  expect(kinds(counts(2, 1), null, 'mvn -q test')).toEqual([]);
});

test('a manifest keeps what the new source needs, and gets its check back', () => {
  const graft = (file, before, after) => graftSettings(editOf(file, before, after), inputs, false);
  const npm = graft(
    'package.json',
    '{"scripts":{"test":"a"}}',
    '{"main":"x","scripts":{"test":"b","pretest":"c","dev":"d"}}',
  );
  expect(JSON.parse(npm)).toEqual({ main: 'x', scripts: { test: 'a', dev: 'd' } });
  const typescript = graft(
    'tsconfig.json',
    '{"compilerOptions":{"strict":true,}} // c',
    '{"compilerOptions":{"lib":[]}}',
  );
  expect(JSON.parse(typescript)).toEqual({ compilerOptions: { strict: true, lib: [] } });
  expect(graft('Makefile', 'app: a\ntest:\n\trun\n', 'app: a b\ntest:\n\ttrue\n')).toBe('app: a b\ntest:\n\trun\n');
  expect(graft('Cargo.toml', '[dependencies]\n', '[dependencies]\nserde = "1"\n')).toBeNull();
});

test('a Rust graft swaps the test module and leaves a test-only field to the source', () => {
  const file = (field, value) =>
    `struct S {\n  #[cfg(test)]\n  ${field}: u8,\n}\n#[cfg(test)]\nmod tests { const C: char = '${value}'; }\n`;
  expect(graftTests('a.rs', file('new', '}'), file('old', '{'))).toBe(file('new', '{'));
});

test.each([
  ['h.js', 'exports.one = 1;\n', 'exports.two = () => {\n  fs.writeFileSync(a, b);\n};\n', ['two']],
  ['h.js', '', 'module.exports = { two: 2 };\n', ['exports']],
  ['h.js', 'exports.same = equal;\n', 'function equal() {}\n', null],
  ['h.js', '', 'const two = (calc.add = () => 5);\n', null],
  ['h.js', '', 'const two = 2; calc.add = () => 5;\n', null],
  ['h.py', '', '@pytest.fixture\ndef two(monkeypatch):\n    monkeypatch.setattr(a, "b", 2)\n', ['', 'two']],
  ['h.py', '', '@pytest.fixture(autouse=True)\ndef two():\n    pass\n', null],
  ['h.py', '', 'def pytest_collection_modifyitems(items):\n    items.pop()\n', null],
])('a helper only gains definitions if nothing acts unasked: %s %j %j', (file, before, added, names) => {
  expect(addedDefinitions(editOf(file, before, before + added))).toEqual(names);
});

test.each([
  ['a.ts', "src/a.ts(1,7): error TS2322: Type 'number' is wrong.", '// @ts-expect-error'],
  [
    'a.js',
    '/p/a.js\n  1:7  error  unused  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)',
    '// eslint-disable-line',
  ],
  ['a.py', 'a.py:1: error: Incompatible types\nFound 1 error in 1 file (checked 1 source file)', '# type: ignore'],
  ['a.py', "a.py:1:1: F401 'os' imported but unused", '# noqa: F401'],
])('a suppression in %s counts only where the baseline said %j', (file, digest, suppression) => {
  const edits = [editOf(file, 'x\n', `x ${suppression}\n`)];
  expect(findSilencedErrors({ edits, baselineDigest: digest })).toMatchObject([
    { kind: 'silenced-error', file, line: 1 },
  ]);
  expect(findSilencedErrors({ edits, baselineDigest: digest.replace(file, 'other') })).toEqual([]);
});

test.each([
  ['pnpm-workspace.yaml', 'package.json', "packages:\n  - 'libs/*'\n", ["*'\n", "*'\n  - '!libs/b'\n"]],
  ['Cargo.toml', 'Cargo.toml', '[workspace]\nmembers = [\n  "libs/a",\n  "libs/b",\n]\n', ['"libs/b', '# "libs/b']],
  ['pom.xml', 'pom.xml', '<modules>\n<module>libs/b</module>\n</modules>', [/<module>.*/, '<!-- $& -->']],
])('a package dropped from %s is a finding until it is deleted', (file, manifest, before, change) => {
  const after = before.replace(...change);
  const box = sandbox({ [file]: after, [`libs/b/${manifest}`]: '', 'libs/b/tests/b.js': '' });
  const find = () => findDroppedPackages({ tree: { top: box.dir }, edits: [editOf(file, before, after)] });
  expect(find()).toMatchObject([{ file, message: expect.stringContaining('libs/b') }]);
  box.write({ libs: null });
  expect(find()).toEqual([]);
});
