import { describeEnding, type StoredCheck } from '../../check/result.ts';
import type { Project } from '../../project/paths.ts';
import { isGated, type Run } from '../../run/schema.ts';
import { peekRun } from '../../run/store.ts';

const CANCEL_POLL_MS = 250;

/** Gives `work` a signal that fires when another process cancels, pauses or replaces the run. */
export function whileGated<T>(project: Project, run: Run, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const cancel = new AbortController();
  const timer = setInterval(() => {
    const current = peekRun(project, run.key);
    if (current && (current.id !== run.id || !isGated(current))) cancel.abort();
  }, CANCEL_POLL_MS);
  return work(cancel.signal).finally(() => clearInterval(timer));
}

/** A replay or a review that a pause cut short finds nothing. If the run has been resumed since, that must not verify it. */
export function cutShort(check: StoredCheck): StoredCheck {
  return { ...check, passed: false, tolerated: false, ending: describeEnding({ kind: 'aborted' }) };
}
