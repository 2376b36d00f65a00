import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importsOf, readCode } from '../../src/languages/reading/code.ts';
import { countTestCases, readTestFile } from '../../src/languages/reading/test-cases.ts';

const outline = (file, text) =>
  readTestFile(file, text).tests.map(({ name, assertions }) => `${name}:${assertions.length}`);
const suiteWith = (code) =>
  `it('a', () => {\n${code}\nexpect(1).toBe(1);\n});\nit('b', () => {\nexpect(2).toBe(2);\n});\n`;

const TRICKY = [
  "show(<p>We're {name}'s (only</p>);",
  'show(<p>A `tick, a 5" nail and http://x.test/*</p>);',
  "show(<p title='a\\' alt=\"it('c', f)\">it (really) expect(s)</p>);",
  "if (ok) /['(]/.test(text);",
  'const f = () => /[`{]/;',
  'const ratio = (a) / 2 + (b / 3);',
  "const t = `a ${list.map((x) => `it('c', ${x}) '`)} b`;",
  "const g = <T,>(x: T): Array<`'${string}`> => [];",
  "@sealed('(') class A { constructor(@Inject(/'/) private b: B) {} }",
];

test.each(TRICKY)('finds the same tests around %s', (code) => {
  expect(outline('a.test.tsx', suiteWith(code))).toEqual(['a:1', 'b:1']);
});

test('finds the same tests around any mix of tricky code', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...TRICKY)), (parts) => {
      expect(outline('a.test.tsx', suiteWith(parts.map((part) => `{ ${part} }`).join(' ')))).toEqual(['a:1', 'b:1']);
    }),
    { numRuns: 30 },
  );
});

test('reads tests and assertions that have type arguments', () => {
  const text = "it.each<[Map<A, B>]>(rows)('a', (x) => { expect<B>(x).toBe(1); });";
  expect(outline('a.test.ts', text)).toEqual(['a:1']);
});

test('still finds the tests of code that does not parse', () => {
  expect(outline('a.test.js', suiteWith("const = 'it(';"))).toEqual(['a:1', 'b:1']);
});

test('wrapping JSX text does not change a test', () => {
  const bodyOf = (text) => readTestFile('a.test.jsx', suiteWith(`show(<p>${text}</p>);`)).tests[0].body;
  expect(bodyOf("\n  It's\n  here\n")).toBe(bodyOf("It's here"));
});

test('only whole statements at the top level are imports that a replay may swap', () => {
  const text = "import a from 'a';\n/*\nimport b from 'b';\n*/\nf(require('c'));\nconst d = require('d');\n";
  expect(importsOf(readCode('a.js', text)).map((found) => found.text)).toEqual([
    "import a from 'a';",
    "const d = require('d');",
  ]);
});

test.each([
  ["describe.skip('s', () => { it('a', () => { expect(1).toBe(1); }); });", 0],
  ["it.todo('a');", 0],
  ["it.skipIf(isWindows)('a', () => { expect(1).toBe(1); });", 1],
  ["it('a', () => { run(\"it('b', f)\"); });", 1],
])('counts the tests that can run in %s', (text, count) => {
  expect(countTestCases('a.test.js', text)).toBe(count);
});
