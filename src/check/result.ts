import * as z from 'zod/mini';
import { flag, maybeText, number, text, texts } from '../project/formats/fields.ts';
import type { TestCounts } from '../runners/counting/test-counts.ts';
import type { TestReport } from '../runners/results/test-report.ts';
import { formatDuration } from '../system/duration.ts';
import { UsageError } from '../system/errors.ts';
import type { Ending } from '../system/process/ladder.ts';

/** How a shell reports a program that a signal ended. */
const FATAL_SIGNALS: Record<number, string> = { 134: 'SIGABRT', 137: 'SIGKILL', 139: 'SIGSEGV', 143: 'SIGTERM' };

/** Completes "The check …". */
export function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case 'exit':
      return `exited with code ${ending.code}${ending.code in FATAL_SIGNALS ? ` (${FATAL_SIGNALS[ending.code]})` : ''}`;
    case 'signal':
      return `was killed by ${ending.signal}`;
    case 'timeout':
      return `timed out after ${formatDuration(ending.afterMs)}`;
    case 'aborted':
      return 'was stopped before it finished';
    case 'unstartable':
      return `could not start: ${ending.cause}`;
  }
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
  droppedSecrets: texts,
});
export type StoredCheck = z.output<typeof storedCheckSchema>;

export function toStoredCheck(
  result: CheckResult,
  logPath: string | null,
  reportName: string | null = null,
): StoredCheck {
  const { passed, durationMs, counts, retriesUsed, droppedSecrets } = result;
  const said = { ending: describeEnding(result.ending), digest: passed ? '' : result.digest };
  return { passed, durationMs, counts, retriesUsed, droppedSecrets, ...said, logPath, reportName };
}
