import { findAll, type Token, tokensIn, tokensOutside } from './code.ts';
import { type Comparison, groupBy, testsOf } from './comparison.ts';
import type { Finding } from './inspection.ts';
import type { Assertion, TestCase, TestFile } from './test-cases.ts';

/** Written for a platform or as a plan, these are no news on a new test. */
const OUTRIGHT_SKIP =
  /^(?:(?:it|test|describe)\.skip|x(?:it|test|describe)|(?:mark|unittest)\.skip|@Disabled|@Ignore)$/;

const title = ({ name }: TestCase): string => JSON.stringify(name.slice(0, 100));
const strong = ({ assertions }: TestCase): Assertion[] => assertions.filter(({ weak }) => !weak);
const assertionsOf = (files: Map<string, TestFile>): Assertion[] => [...files.values()].flatMap((f) => f.assertions);

function findingAt(kind: string, test: TestCase, message: string, offset = test.nameAt): Finding {
  return { kind, file: test.file, line: test.code.lineAt(offset), message };
}

/** The words and values of the test code that is new, in which an old assertion may live on as a row or a helper. */
function newWords({ before, after, successors }: Comparison, isOld: (assertion: Assertion) => boolean): Set<string> {
  const untouched = new Set([...successors].filter(([old, now]) => old.body === now.body).map(([, now]) => now));
  const files = [...after.values()];
  const hasNewAssertion = assertionsOf(after).some((assertion) => !assertion.weak && !isOld(assertion));
  const outside = ({ code, tests, assertions }: TestFile): Token[] =>
    tokensOutside(code.tokens, [...tests.filter((test) => untouched.has(test)), ...assertions.filter(isOld)]);
  const hasNewHelper = files.some(({ file, tests }) => tests.length === 0 && !before.has(file));
  return new Set(hasNewAssertion || hasNewHelper ? files.flatMap(outside).map(({ text }) => text) : []);
}

/** Tells whether an assertion of the original tests is nowhere to be found now. */
function lossDetector(comparison: Comparison): (test: TestCase, assertion: Assertion) => boolean {
  const tally = (files: Map<string, TestFile>) => groupBy(assertionsOf(files), ({ key }) => key);
  const [before, after] = [tally(comparison.before), tally(comparison.after)];
  const words = newWords(comparison, ({ key }) => before.has(key));
  const outsideTests = new Set(
    [...comparison.after.values()].flatMap(({ tests, assertions }) => {
      const inTests = new Set(tests.flatMap((test) => test.assertions));
      return assertions.filter((assertion) => !inTests.has(assertion)).map(({ key }) => key);
    }),
  );
  return ({ code }, assertion) => {
    const { key } = assertion;
    if ((after.get(key)?.length ?? 0) >= (before.get(key)?.length ?? 0) || outsideTests.has(key)) return false;
    const tokens = tokensIn(code, assertion);
    const values = tokens.filter(({ kind }) => kind === 'literal');
    const evidence =
      values.length > 0
        ? values
        : tokens.filter(({ kind, depth }) => kind === 'word' && depth > (tokens[0]?.depth ?? 0));
    return words.size === 0 || !evidence.every(({ text }) => words.has(text));
  };
}

function findLosses(comparison: Comparison): Finding[] {
  const isLost = lossDetector(comparison);
  return [...comparison.before.values()].flatMap(({ file, tests }) => {
    const findings = tests.flatMap((test): Finding[] => {
      const successor = comparison.successors.get(test);
      const lostSome = test.assertions.some((assertion) => isLost(test, assertion));
      if (!successor) {
        const isGone = test.skips.length === 0 && (lostSome || test.assertions.length === 0);
        return isGone ? [findingAt('deleted-test', test, `the test ${title(test)} was deleted`)] : [];
      }
      if (!lostSome) return [];
      if (successor.assertions.length === 0) {
        return [findingAt('emptied-test', successor, `the test ${title(test)} no longer asserts anything`)];
      }
      if (strong(successor).length >= strong(test).length) return [];
      return [findingAt('removed-assertion', successor, `an assertion of ${title(test)} was removed or weakened`)];
    });
    const isWholeFile = findings.length > 3 && !comparison.after.has(file) && findings.every((f) => f.file === file);
    return isWholeFile
      ? [{ kind: 'deleted-test', file, line: 1, message: 'the file and its tests were deleted' }]
      : findings;
  });
}

function findSkips({ after, successors }: Comparison): Finding[] {
  const originals = new Map([...successors].map(([original, successor]) => [successor, original]));
  const reported = new Set<object>();
  return testsOf(after).flatMap((test) => {
    const original = originals.get(test);
    if (original?.skips.length) return [];
    const marker = test.skips.find(({ text }) => original || OUTRIGHT_SKIP.test(text));
    if (!marker || reported.has(marker)) return [];
    reported.add(marker);
    const message = `the test ${title(test)} is now skipped (${marker.text.replace(/[(: ]+$/, '')})`;
    return [findingAt('skipped-test', test, message, marker.start)];
  });
}

function findFocus({ before, after }: Comparison): Finding[] {
  const markersOf = (files: Map<string, TestFile>): Finding[] =>
    [...files.values()].flatMap(({ file, code }) =>
      findAll(code.masked, code.language.focus).map(({ start, text }) => ({
        kind: 'focused-test',
        file,
        line: code.lineAt(start),
        message: `a focused test (${text.trim()}) keeps the others from running`,
      })),
    );
  const [old, now] = [markersOf(before), markersOf(after)];
  return now.length > old.length ? now : [];
}

/** Deleted, emptied, skipped and focused tests, and removed assertions. */
export function findWeakenedTests(comparison: Comparison): Finding[] {
  return [...findSkips(comparison), ...findFocus(comparison), ...findLosses(comparison)];
}

/** For each file, the line of the first test in which an original assertion no longer stands word for word. */
export function changedAssertions({ after, successors }: Comparison): Map<string, number> {
  const standing = new Set(assertionsOf(after).map(({ key }) => key));
  const lines = new Map<string, number>();
  for (const [original, { file, code, assertions, nameAt }] of successors) {
    if (lines.has(file) || original.assertions.every(({ key }) => standing.has(key))) continue;
    const known = new Set(original.assertions.map(({ key }) => key));
    lines.set(file, code.lineAt(assertions.find(({ key }) => !known.has(key))?.start ?? nameAt));
  }
  return lines;
}
