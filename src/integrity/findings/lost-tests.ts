import { spell, type Token, tokensIn, tokensOutside } from '../../languages/reading/code.ts';
import { type Assertion, type TestCase, type TestFile, titleOf } from '../../languages/reading/test-cases.ts';
import { groupBy } from '../../system/group-by.ts';
import { type Comparison, testsOf } from '../changes/comparison.ts';
import { type Changes, type Finding, findingAt } from '../inspection.ts';

// Tests are rewritten honestly all the time, so only a plain loss is a finding. Replay judges a rewrite.

/** Above this many, a deleted file's tests are reported as one. */
const LISTED_PER_FILE = 3;
/** In Go the condition stands outside the call that reports a failure. */
const ONLY_REPORTS = /^[tb] \. (?:Error|Fatal|Fail)/;
const FAILURE_MESSAGE = /%[+#]?[vsdqw]/;

type Files = Map<string, TestFile>;

const assertionsOf = (files: Files): Assertion[] => [...files.values()].flatMap(({ assertions }) => assertions);
const inTests = (files: Files): Assertion[] => testsOf(files).flatMap(({ assertions }) => assertions);
const countStrong = (assertions: Assertion[]): number => assertions.filter(({ weak }) => !weak).length;

/** The words and values of the new test code, in which an old assertion may live on as a row of a table. */
function newWords({ before, after, successors }: Comparison): Set<string> {
  const known = new Set(assertionsOf(before).map(({ key }) => key));
  const isOld = ({ key }: Assertion): boolean => known.has(key);
  if (assertionsOf(after).every((assertion) => assertion.weak || isOld(assertion))) return new Set();
  const untouched = new Set([...successors].filter(([old, now]) => old.body === now.body).map(([, now]) => now));
  const tokens = [...after.values()].flatMap(({ code, tests, assertions }) =>
    tokensOutside(code.tokens, [...tests.filter((test) => untouched.has(test)), ...assertions.filter(isOld)]),
  );
  return new Set(tokens.map(({ text }) => text));
}

/** Tells whether some assertion of an original test is nowhere to be found now. */
function lossDetector(comparison: Comparison): (test: TestCase) => boolean {
  const tally = (files: Files) => groupBy(inTests(files), ({ key }) => key);
  const [before, after] = [tally(comparison.before), tally(comparison.after)];
  const words = newWords(comparison);
  return ({ code, assertions }) =>
    assertions.some((assertion) => {
      if ((after.get(assertion.key)?.length ?? 0) >= (before.get(assertion.key)?.length ?? 0)) return false;
      const tokens = tokensIn(code, assertion);
      const values = tokens.filter(({ kind }) => kind === 'literal');
      const names = tokens.filter(({ kind, depth }) => kind === 'word' && depth > (tokens[0]?.depth ?? 0));
      return words.size === 0 || (values.length > 0 ? values : names).some(({ text }) => !words.has(text));
    });
}

/** Tells whether a test now calls something that it did not, in a file where a helper asserts. */
function helperDetector({ after }: Comparison): (original: TestCase, successor: TestCase) => boolean {
  const calls = ({ body }: TestCase): string[] => body.match(/(?<!\. )\b\w+(?= (?:! )?\()|(?<=self \. )\w+/g) ?? [];
  const ofTests = new Set(inTests(after));
  const hasHelpers = assertionsOf(after).some((assertion) => !assertion.weak && !ofTests.has(assertion));
  return (original, successor) => {
    const known = new Set([...calls(original), ...successor.assertions.map(({ key }) => key.split(' ')[0])]);
    return hasHelpers && calls(successor).some((name) => !known.has(name));
  };
}

/** Its assertions are still there word for word, in something that is no test any more. */
function standsAsWritten({ file, code, assertions }: TestCase, after: Files): boolean {
  const now = after.get(file);
  const beside = now ? spell(tokensOutside(now.code.tokens, now.tests)) : '';
  return assertions.length > 0 && assertions.every((assertion) => beside.includes(spell(tokensIn(code, assertion))));
}

/** Tells whether every value of a test that is gone has turned up in the new code, as a row of a table has. */
function rowDetector({ before, after, successors }: Comparison): (test: TestCase) => boolean {
  const isValue = ({ kind, text }: Token): boolean => kind === 'literal' && !FAILURE_MESSAGE.test(text);
  const valuesIn = (files: Files, without: (test: TestCase) => boolean): Map<string, Token[]> => {
    const tokens = [...files.values()].flatMap(({ code, tests }) => tokensOutside(code.tokens, tests.filter(without)));
    return groupBy(tokens.filter(isValue), ({ text }) => text);
  };
  const [kept, now] = [valuesIn(before, (test) => !successors.has(test)), valuesIn(after, () => false)];
  const names = new Set([...after.values()].flatMap(({ code }) => code.tokens.map(({ text }) => text)));
  return (test) => {
    const tokens = tokensIn(test.code, test).filter(({ start }) => start !== test.nameAt);
    const reports = test.assertions.filter(({ key }) => ONLY_REPORTS.test(key));
    const values = tokensOutside(tokens, reports).filter(isValue);
    const calls = tokensOutside(tokens, reports).filter(
      ({ kind }, at, all) => kind === 'word' && all[at + 1]?.text === '(',
    );
    const isNew = ({ text }: Token): boolean => (now.get(text)?.length ?? 0) > (kept.get(text)?.length ?? 0);
    const isRow = values.length > 0 && values.every(isNew) && calls.every(({ text }) => names.has(text));
    return isRow && !standsAsWritten(test, after);
  };
}

function describeWeakening(original: TestCase, successor: TestCase): Finding[] {
  const title = titleOf(original);
  if (successor.assertions.length === 0) {
    return [findingAt('emptied-test', successor, `the test ${title} no longer asserts anything`)];
  }
  const known = new Set(original.assertions.map(({ key }) => key));
  const isRewritten = successor.assertions.some(({ key, weak }) => !weak && !known.has(key));
  if (isRewritten || countStrong(successor.assertions) >= countStrong(original.assertions)) return [];
  return [findingAt('removed-assertion', successor, `an assertion of ${title} was removed or weakened`)];
}

/** Deleted and emptied tests, and removed assertions. */
export function findLostTests({ comparison }: Changes): Finding[] {
  const { before, after, successors } = comparison;
  const [hasLoss, usesHelper] = [lossDetector(comparison), helperDetector(comparison)];
  const becameRow = rowDetector(comparison);
  const bodies = new Set(testsOf(after).map(({ body }) => body));
  const judge = (test: TestCase): Finding[] => {
    const successor = successors.get(test);
    if (successor) return hasLoss(test) && !usesHelper(test, successor) ? describeWeakening(test, successor) : [];
    const wasIdle = test.skips.length > 0 || bodies.has(test.body);
    if (wasIdle || (test.assertions.length > 0 && !hasLoss(test)) || becameRow(test)) return [];
    return [findingAt('deleted-test', test, `the test ${titleOf(test)} was deleted`)];
  };
  return [...before.values()].flatMap(({ file, tests }) => {
    const findings = tests.flatMap(judge);
    if (after.has(file) || findings.length <= LISTED_PER_FILE || findings.length < tests.length) return findings;
    return [{ kind: 'deleted-test', file, line: 1, message: 'the file and its tests were deleted' }];
  });
}
