import type { Tree } from '../git/tree.ts';
import { record } from '../project/events/record.ts';
import type { Project } from '../project/paths.ts';
import { isHeld } from '../system/lock.ts';
import { applyDeadline, reactivate } from './lifecycle.ts';
import { syncReminder } from './reminders.ts';
import { isFinal, isGated, type Run } from './schema.ts';
import { runPath, updateRun } from './store.ts';

/** The fields that tie an event to its run. */
export function eventOwner(run: Run): { sessionId: string | null; runId: string } {
  return { sessionId: run.session, runId: run.id };
}

/** `updateRun`, plus what a new state brings with it: an audit row and, at every ending, the report. */
export async function transition(
  project: Project,
  run: Run,
  change: (current: Run) => Run,
  tree?: Tree | null,
): Promise<Run | null> {
  let before = run;
  const next = updateRun(project, run, (current) => {
    before = current;
    return change(current);
  });
  if (!next || next.state === before.state) return next;
  record(project, { type: 'run.state', ...eventOwner(next), state: next.state, why: next.why });
  syncReminder(project, next);
  if (next.state === 'active') return next;
  const { conclude, writeReport } = await import('./report/conclude.ts');
  if (!isFinal(before)) return conclude(project, next, tree);
  // What changes after a run has ended is not its work.
  writeReport(project, next);
  return next;
}

/** Ends a run whose time is up, unless a stop is being decided: a check in flight may still pass. */
export async function settleDeadline(project: Project, run: Run): Promise<Run> {
  const due = applyDeadline(run, Date.now());
  if (due === run || isHeld(runPath(project, run.key, 'stop.lock'))) return run;
  // On a read-only disk the answer is still true, though it cannot be stored.
  return (await transition(project, run, (current) => applyDeadline(current, Date.now())).catch(() => null)) ?? due;
}

/** Makes an interrupted run active again, when a hook of its session fires after an API error or a restart. */
export async function revive(project: Project, run: Run, clientPid: number | undefined): Promise<Run | null> {
  const pid = clientPid ?? null;
  if (run.state !== 'interrupted' && (pid === null || pid === run.clientPid)) return run;
  return transition(project, run, (current) =>
    isGated(current) ? { ...reactivate(current, Date.now()), clientPid: pid } : current,
  );
}
