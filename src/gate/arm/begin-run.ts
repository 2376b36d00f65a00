import { record } from '../../project/events/record.ts';
import type { Project } from '../../project/paths.ts';
import { applyDeadline } from '../../run/lifecycle.ts';
import { archiveRun, eraseRun, unarchiveRun } from '../../run/list.ts';
import { isFinal, type Run } from '../../run/schema.ts';
import { loadRun, withRunLock, writeRun } from '../../run/store.ts';
import { eventOwner } from '../../run/transition.ts';
import { UsageError } from '../../system/errors.ts';

/** A turn's always-on run gives way; any other unfinished run must be ended by someone first. */
export function refuseOverUnfinished(earlier: Run | null): void {
  if (!earlier || earlier.origin === 'always' || isFinal(applyDeadline(earlier, Date.now()))) return;
  const owner = earlier.session
    ? `Session ${earlier.session} already has a run`
    : 'A run is already waiting for a session';
  throw new UsageError(
    `${owner} (${earlier.state}). Finish it, or have the user run "realcheck cancel --run ${earlier.id}".`,
  );
}

export function recordStart(project: Project, run: Run): void {
  record(project, {
    type: 'agent.start',
    ...eventOwner(run),
    host: run.host,
    goal: run.goal,
    command: run.check?.command ?? null,
  });
}

/** Stores a new run in the place of its session's finished one. False when another process just stored this very run. */
export function beginRun(project: Project, run: Run): boolean {
  return withRunLock(project, run.key, () => {
    const earlier = loadRun(project, run.key);
    if (earlier?.id === run.id) return false;
    refuseOverUnfinished(earlier);
    if (earlier) archiveRun(project, earlier);
    writeRun(project, run);
    return true;
  });
}

/** Undoes `beginRun`, for a run whose baseline shows that it should have been refused. */
export function withdrawRun(project: Project, run: Run, earlier: Run | null): void {
  withRunLock(project, run.key, () => {
    if (loadRun(project, run.key)?.id !== run.id) return;
    eraseRun(project, run);
    if (earlier) unarchiveRun(project, earlier);
  });
}
