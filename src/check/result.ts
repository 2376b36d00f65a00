import { formatDuration } from '../system/duration.ts';
import type { Ending } from '../system/process/ladder.ts';

/** How a shell reports a program that a signal ended. */
const FATAL_SIGNALS: Record<number, string> = {
  134: ' (SIGABRT)',
  137: ' (SIGKILL)',
  139: ' (SIGSEGV)',
  143: ' (SIGTERM)',
};

/** Completes "The check …". */
export function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case 'exit':
      return `exited with code ${ending.code}${FATAL_SIGNALS[ending.code] ?? ''}`;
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
