import { DAY, formatDuration, MINUTE } from '../system/duration.ts';
import type { Run } from './schema.ts';
import { RESUMABLE_STATES, type RunState } from './states.ts';

// Every change of state is one of these pure functions.

export const PENDING_MS: number = 15 * MINUTE;
const INTERRUPTED_MS = 7 * DAY;

function isResumable(run: Run): boolean {
  return (RESUMABLE_STATES as readonly string[]).includes(run.state);
}

export function stopRun(run: Run, state: Exclude<RunState, 'active' | 'pending'>, why: string, now: number): Run {
  // Moving between resumable states keeps the time at which the clock stopped.
  const keepsTime = isResumable(run) && isResumable({ ...run, state });
  return { ...run, state, why, stoppedAt: keepsTime ? run.stoppedAt : now };
}

/** Time spent stopped is not charged to the run. */
export function reactivate(run: Run, now: number): Run {
  if (!isResumable(run)) return run;
  const deadline = run.deadline + Math.max(0, now - (run.stoppedAt ?? now));
  // The count of stalled stops starts again after a person's pause or help, but not after a crash.
  const stalled = run.state === 'interrupted' ? run.stalled : 0;
  return {
    ...run,
    state: 'active',
    why: null,
    stoppedAt: null,
    dormant: false,
    toldUngatedIn: null,
    deadline,
    stalled,
  };
}

export function outOfTime(run: Run): string {
  return `its time limit of ${formatDuration(run.limits.durationMs)} passed`;
}

/** The run as it stands at `now`, whether or not a hook has fired since. */
export function applyDeadline(run: Run, now: number): Run {
  if (run.state === 'active' && now >= run.deadline) return stopRun(run, 'expired', outOfTime(run), now);
  if (run.state === 'pending' && now >= run.armedAt + PENDING_MS) {
    return stopRun(run, 'expired', `no session started within ${formatDuration(PENDING_MS)} of arming`, now);
  }
  if (run.state === 'interrupted' && now >= (run.stoppedAt ?? now) + INTERRUPTED_MS) {
    return stopRun(run, 'expired', `${run.why}, and it was not resumed within a week`, now);
  }
  return run;
}
