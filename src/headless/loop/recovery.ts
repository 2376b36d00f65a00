import type { Launch } from '../../client/launch.ts';
import { MINUTE, SECOND } from '../../system/duration.ts';

const FIRST_WAIT_MS = 2 * SECOND;
const LONGEST_WAIT_MS = 15 * MINUTE;
/** For clocks that disagree about when a limit resets. */
const RESET_MARGIN_MS = 2 * SECOND;

export type Recovery =
  /** The client cannot work as it is set up, and trying again would not help. */
  | 'unusable'
  /** It has not kept the session, so the run needs a new one. */
  | 'new-session'
  | 'wait'
  | 'gate'
  /** The gate may give its verdict, but the client is not started again. */
  | 'last-gate';

/** What to do when the client has ended by itself and the run has not. */
export function chooseRecovery(
  { failure, ending, session }: Launch,
  resumed: boolean,
  modelHasAnswered: boolean,
): Recovery {
  if (failure?.kind === 'budget') return 'last-gate';
  // Credentials that worked earlier in this run may work again.
  if (failure) return failure.kind === 'api' || modelHasAnswered ? 'wait' : 'unusable';
  if (ending.kind === 'unstartable') return 'unusable';
  if (session === null && ending.kind === 'exit' && ending.code !== 0) return resumed ? 'new-session' : 'unusable';
  return 'gate';
}

/** How long to wait after the `failures`th failure in a row, or null when that would not fit in `leftMs`. */
export function backOff(failures: number, untilResetMs: number, leftMs: number): number | null {
  if (leftMs <= 0 || untilResetMs > leftMs) return null;
  const doubled = Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS);
  return Math.min(untilResetMs > 0 ? untilResetMs + RESET_MARGIN_MS : doubled, leftMs);
}
