import { type CountReader, noTests, sumCounts, type TestCounts } from './tally.ts';

/**
 * Go (plain and JSON) and Gradle print a line for each test and no total. By default they name only failures, and a
 * count of those would seem to vanish once they are fixed. So nothing counts without a sign that passes are listed too.
 * `mark` is in each event, and quick to look for.
 */
const RUNNERS = [
  { mark: '--- ', event: /^ *--- (PASS|FAIL|SKIP): \S+ \([\d.]+s\)$/gm, listsPasses: /^=== RUN |^--- PASS: /m },
  {
    mark: '"Action":"',
    event: /^\{(?:"Time":"[^"\n]*",)?"Action":"(pass|fail|skip)","Package":"[^"\n]*","Test":/gm,
    listsPasses: /"Action":"run"/,
  },
  {
    mark: 'ED\n',
    event: /^\w[^>\n]{0,200} > .{1,400} (PASS|FAIL|SKIP)P?ED$/gm,
    listsPasses: /^\w[^>\n]{0,200} > .{1,400} PASSED$/m,
  },
];
const FIELDS: Record<string, keyof TestCounts> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const GO_PACKAGE = /^(?:ok {2}|FAIL|\? {3})\t\S.*/gm;
const WITHOUT_TESTS = /\[no test(?: files|s to run)\]$/;

export function createEventReader(): CountReader {
  const runners = RUNNERS.map((runner) => ({ ...runner, counts: noTests(), isComplete: false }));
  let noGoPackageRan: boolean | undefined;
  return {
    read(lines) {
      for (const [line] of lines.includes('\t') ? lines.matchAll(GO_PACKAGE) : []) {
        noGoPackageRan = (noGoPackageRan ?? true) && WITHOUT_TESTS.test(line);
      }
      for (const runner of runners.filter(({ mark }) => lines.includes(mark))) {
        runner.isComplete ||= runner.listsPasses.test(lines);
        for (const [, outcome = ''] of lines.matchAll(runner.event)) {
          runner.counts[FIELDS[outcome.toLowerCase()] as keyof TestCounts]++;
        }
      }
    },
    total: () =>
      sumCounts([
        ...runners.map(({ counts, isComplete }) => (isComplete ? counts : null)),
        noGoPackageRan ? noTests() : null,
      ]),
  };
}
