import { groupBy } from '../../system/group-by.ts';
import { noTests, type TestCounts } from '../counting/test-counts.ts';

/** The same test has the same identity in the live tree and in a copy. */
export interface TestId {
  /** From the top of the repository, with `/`. Empty where the runner does not say. */
  file: string;
  /** With its suites, as `suite > test`. Empty for a failure of the whole file, such as one that does not load. */
  name: string;
}

export interface TestResult extends TestId {
  outcome: 'passed' | 'failed' | 'skipped';
  /** Where in its file it failed. */
  line?: number;
  /** For a failure: the error, its values and its stack, as the runner gave them. */
  message?: string;
}

/** What a caller asks of the runners in a command. */
export interface TestRequest {
  /** Run just these test files, of those that the command would run. */
  only?: string[];
  /** With `only`: write no snapshot. A test that would have had one written counts as skipped. */
  keepsSnapshots?: boolean;
  /** A runner in which only these fail exits 0, so that the rest of the command runs. */
  tolerated?: TestId[];
}

/** What the runners in one attempt reported. Tests of the same name in one file each have an entry. */
export interface TestReport {
  runners: string[];
  tests: TestResult[];
  /** Each runner that started ran to its end and reported every test. Only then does a missing test mean anything. */
  isComplete: boolean;
  /** Each runner that started follows a request. */
  canSelect: boolean;
}

/** From this size on, a report is a large part of the process's memory. */
export const LARGE_REPORT_BYTES: number = 512 * 1024;

export function testKey({ file, name }: TestId): string {
  return `${file}\0${name}`;
}

export function failuresOf(report: TestReport | null): TestResult[] {
  return report?.tests.filter(({ outcome }) => outcome === 'failed') ?? [];
}

/** For a runner that prints no totals, such as `go test`. */
export function countsOf(report: TestReport | null): TestCounts | null {
  if (!report?.isComplete || report.tests.length === 0) return null;
  const counts = noTests();
  for (const { outcome } of report.tests) counts[outcome]++;
  return counts;
}

export function idOf({ file, name }: TestId): TestId {
  return { file, name };
}

/** The tests that `known` does not account for. Where several share a name, each known one accounts for one. */
export function beyond<Test extends TestId>(tests: Test[], known: TestId[]): Test[] {
  const spare = groupBy(known, testKey);
  return tests.filter((test) => !spare.get(testKey(test))?.pop());
}

export function distinct<Test extends TestId>(tests: Test[]): Test[] {
  return [...new Map(tests.map((test) => [testKey(test), test])).values()];
}

/** The tests that `known` accounts for. */
export function among<Test extends TestId>(tests: Test[], known: TestId[]): Test[] {
  const spare = groupBy(known, testKey);
  return spare.size === 0 ? [] : tests.filter((test) => spare.get(testKey(test))?.pop());
}
