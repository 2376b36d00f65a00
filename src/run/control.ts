import { UsageError } from '../system/errors.ts';
import { reactivate, stopRun } from './lifecycle.ts';
import { verdictOf } from './report/wording.ts';
import { isFinal, type Run } from './schema.ts';
import type { PlacedRun } from './store.ts';
import { settleDeadline, transition } from './transition.ts';

export type Change = (run: Run, now: number) => Run;

/** What a person can do to a run that has not ended. */
export const CONTROLS: Record<'pause' | 'cancel' | 'resume', Change> = {
  pause: (run, now) => stopRun(run, 'paused', 'it was paused', now),
  cancel: (run, now) => stopRun(run, 'cancelled', 'it was cancelled', now),
  resume: reactivate,
};

/** Applies a change that someone asked for, or refuses with the reason. */
export async function controlRun({ project, run }: PlacedRun, change: Change): Promise<Run> {
  await settleDeadline(project, run);
  const next = await transition(project, run, (current) => {
    if (isFinal(current))
      throw new UsageError(`Run ${current.id} has already ended: ${verdictOf(current)}. Arm a new one.`);
    const changed = change(current, Date.now());
    if (!changed.session && !isFinal(changed))
      throw new UsageError(`Run ${current.id} is pending. Start a session, or cancel it.`);
    return changed;
  });
  if (!next) throw new UsageError(`A later run has taken the place of run ${run.id}. See "realcheck status".`);
  return next;
}
