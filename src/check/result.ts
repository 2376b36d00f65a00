import * as z from 'zod/mini';
import { sanitize } from '../output/sanitize.ts';
import { flag, maybeText, number, text, texts } from '../project/formats/fields.ts';
import type { TestCounts } from '../runners/counting/test-counts.ts';
import { beyond, failuresOf, type TestId, type TestReport, type TestRequest } from '../runners/results/test-report.ts';
import { formatDuration } from '../system/duration.ts';
import { UsageError } from '../system/errors.ts';
import type { Ending } from '../system/process/ladder.ts';
import type { RuntimeError } from './errors/runtime-errors.ts';

/** How a shell reports a program that a signal ended. */
const FATAL_SIGNALS: Record<number, string> = { 134: 'SIGABRT', 137: 'SIGKILL', 139: 'SIGSEGV', 143: 'SIGTERM' };

const TIMED_OUT = 'timed out';

/** Completes "The check …". */
export function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case 'exit':
      return `exited with code ${ending.code}${ending.code in FATAL_SIGNALS ? ` (${FATAL_SIGNALS[ending.code]})` : ''}`;
    case 'signal':
      return `was killed by ${ending.signal}`;
    case 'timeout':
      return `${TIMED_OUT} after ${formatDuration(ending.afterMs)}`;
    case 'aborted':
      return 'was stopped before it finished';
    case 'unstartable':
      return `could not start: ${ending.cause}`;
  }
}

export function hasTimedOut({ ending }: Pick<StoredCheck, 'ending'>): boolean {
  return ending.startsWith(TIMED_OUT);
}

/** What came of running a check, at any site. */
export interface CheckResult {
  /** A real exit 0 of the whole command: no test was left out or tolerated at our request. */
  passed: boolean;
  ending: Ending;
  /** Of the last attempt, as are the output and the counts. */
  durationMs: number;
  digest: string;
  log: string;
  counts: TestCounts | null;
  /** Null where no adapter reported. */
  report: TestReport | null;
  /** The withheld secrets that its output mentions. */
  droppedSecrets: string[];
  retriesUsed: number;
  /** The packages of which a task cache replayed a task. */
  replayed: string[];
  /** Those of its Node processes, redacted. */
  runtimeErrors: RuntimeError[];
  /** Nothing ran now: this is an earlier pass on the same files. */
  reused?: boolean;
}

export function exitedZero({ ending }: Pick<CheckResult, 'ending'>): boolean {
  return ending.kind === 'exit' && ending.code === 0;
}

/** A command that did not start says nothing about the code, so no caller may take it for a failure. */
export function requireStarted(command: string, result: CheckResult): CheckResult {
  if (result.ending.kind === 'unstartable') throw new UsageError(`\`${command}\` ${describeEnding(result.ending)}`);
  return result;
}

export const countsSchema = z.object({ passed: number, failed: number, skipped: number });

const TESTS_NAMED = 100;
const NAME_CHARS = 500;

/** Tests to show, not to select: see `nameTests`. */
export const testIds = z.prefault(z.array(z.object({ file: text, name: text })), []);

/** The first of these tests, redacted and cut short. The saved report has every identity as it is. */
export function nameTests(tests: TestId[]): TestId[] {
  const show = (words: string): string => sanitize(words).slice(0, NAME_CHARS);
  return tests.slice(0, TESTS_NAMED).map(({ file, name }) => ({ file: show(file), name: show(name) }));
}

/** What a run keeps of a result. */
export const storedCheckSchema = z.object({
  passed: flag,
  /** Completes "The check …". */
  ending: text,
  durationMs: number,
  counts: z.nullable(countsSchema),
  retriesUsed: number,
  /** Empty for a pass. */
  digest: text,
  logPath: maybeText,
  /** For `loadReport`. */
  reportName: z.prefault(maybeText, null),
  failing: testIds,
  /** Only some test files ran. */
  partial: z.prefault(flag, false),
  /** The whole command exited 0, but only because the failing tests were tolerated. `passed` is then false. */
  tolerated: z.prefault(flag, false),
  reused: z.prefault(flag, false),
  droppedSecrets: texts,
});
export type StoredCheck = z.output<typeof storedCheckSchema>;

/** The whole check passed, or all of it but the known failures. */
export function isAccepted(check: Pick<StoredCheck, 'passed' | 'tolerated'> | null | undefined): boolean {
  return Boolean(check?.passed || check?.tolerated);
}

/** Whether a whole command exited 0 with no failures but the tolerated ones, every runner finished and a test passed. */
export function passedByToleration(result: CheckResult, { only, tolerated = [] }: TestRequest): boolean {
  const { report } = result;
  if (only || !exitedZero(result) || !report?.isComplete) return false;
  const passedSome = report.tests.some(({ outcome }) => outcome === 'passed');
  const failures = failuresOf(report);
  return passedSome && failures.length > 0 && beyond(failures, tolerated).length === 0;
}

export function toStoredCheck(
  result: CheckResult,
  logPath: string | null,
  reportName: string | null = null,
  request: TestRequest = {},
): StoredCheck {
  const { passed, durationMs, counts, retriesUsed, droppedSecrets, reused = false } = result;
  const tolerated = !passed && passedByToleration(result, request);
  const said = { ending: describeEnding(result.ending), digest: passed || tolerated ? '' : result.digest };
  const tests = { failing: nameTests(failuresOf(result.report)), partial: request.only !== undefined, tolerated };
  return { passed, durationMs, counts, retriesUsed, droppedSecrets, reused, ...said, ...tests, logPath, reportName };
}
