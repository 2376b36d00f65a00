import type { Project } from '../project/paths.ts';
import { stopRun } from '../run/lifecycle.ts';
import { eraseRun } from '../run/list.ts';
import { writeReport } from '../run/report/conclude.ts';
import { plural } from '../run/report/wording.ts';
import { isGated, type Run } from '../run/schema.ts';
import { sessionStartedAt } from '../run/sessions.ts';
import { updateRun } from '../run/store.ts';
import { transition } from '../run/transition.ts';
import { formatDuration } from '../system/duration.ts';
import type { History } from './loop/history.ts';

/** Removes a run whose client never got to work. The audit trail keeps why. */
export async function discardRun(project: Project, run: Run): Promise<void> {
  await transition(project, run, (current) =>
    stopRun(current, 'cancelled', current.why ?? 'it never began', Date.now()),
  );
  eraseRun(project, run);
}

function notesOf(project: Project, run: Run, history: History): string[] {
  const { starts, lastEarlyEnd, outages, unreported, answered } = history;
  const notes = [
    starts > 1 && `The client was started ${starts} times. The last early end: ${lastEarlyEnd}.`,
    outages.waitedMs > 0 && `${formatDuration(outages.waitedMs)} of waiting was not charged to the time limit.`,
    unreported > 0 && `Usage may be incomplete: the client ended ${plural(unreported, 'time')} without reporting it.`,
    answered &&
      !sessionStartedAt(project, run.key) &&
      'No hook fired, so the guard saw no tool call and any stop was gated from outside. Run "realcheck doctor".',
  ];
  return notes.filter((note) => typeof note === 'string');
}

/** Adds what only the driver knows to the run, and returns its report. */
export function finishRun(project: Project, run: Run, history: History): { run: Run; report: string } {
  const complete = (current: Run): Run => ({
    ...current,
    // No hook needs to look for a run whose client has gone.
    dormant: isGated(current),
    clientPid: null,
    notes: [...new Set([...current.notes, ...notesOf(project, current, history)])],
  });
  const finished = updateRun(project, run, complete) ?? complete(run);
  return { run: finished, report: writeReport(project, finished) };
}
