import { noTests, type TestCounts } from './tally.ts';

/**
 * Go and Gradle print a line for each test and no total. By default they name only failures, and a count of those alone
 * would seem to vanish once they are fixed. So nothing is counted without a sign that passes are listed too.
 */
const RUNNERS = [
  {
    event: /^ *--- (PASS|FAIL|SKIP): \S+ \([\d.]+s\)$/,
    listsPasses: /^=== RUN /,
  },
  {
    event: /^\{(?:"Time":"[^"]*",)?"Action":"(pass|fail|skip)","Package":"[^"]*","Test":/,
    listsPasses: /^\{(?:"Time":"[^"]*",)?"Action":"run"/,
  },
  {
    event: /^\w[^>]{0,200} > .{1,400} (PASS|FAIL|SKIP)P?ED$/,
    listsPasses: /^[\w.$]{1,200} > .{1,400} PASSED$/,
  },
];
const FIELDS: Record<string, keyof TestCounts> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const GO_PACKAGE = /^(?:ok {2}|FAIL|\? {3})\t\S/;
const GO_PACKAGE_WITHOUT_TESTS = /\[no test(?: files|s to run)\]$/;

export interface EventReader {
  read(line: string): void;
  totals(): TestCounts[];
}

export function createEventReader(): EventReader {
  const runners = RUNNERS.map((runner) => ({ ...runner, counts: noTests(), isComplete: false }));
  let noGoPackageRan: boolean | undefined;
  return {
    read(line) {
      if (GO_PACKAGE.test(line)) noGoPackageRan = (noGoPackageRan ?? true) && GO_PACKAGE_WITHOUT_TESTS.test(line);
      for (const runner of runners) {
        runner.isComplete ||= runner.listsPasses.test(line);
        const field = FIELDS[runner.event.exec(line)?.[1]?.toLowerCase() ?? ''];
        if (field) runner.counts[field]++;
      }
    },
    totals: () => [
      ...runners.filter(({ isComplete }) => isComplete).map(({ counts }) => counts),
      ...(noGoPackageRan ? [noTests()] : []),
    ],
  };
}
