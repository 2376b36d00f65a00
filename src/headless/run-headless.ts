import tty from 'node:tty';
import type { Project } from '../project/paths.ts';
import { stopRun } from '../run/lifecycle.ts';
import { eraseRun } from '../run/list.ts';
import { writeReport } from '../run/report/conclude.ts';
import { plural } from '../run/report/wording.ts';
import type { Run } from '../run/schema.ts';
import { isGated } from '../run/schema.ts';
import { sessionStartedAt } from '../run/sessions.ts';
import { updateRun } from '../run/store.ts';
import { transition } from '../run/transition.ts';
import { formatDuration } from '../system/duration.ts';
import { describeError, UsageError } from '../system/errors.ts';
import type { History } from './loop/history.ts';
import type { Job } from './loop/job.ts';
import { watchRun } from './loop/job.ts';
import { restartUntilEnded } from './loop/restart-loop.ts';
import type { TakenRun } from './take-run.ts';

/** Removes a run whose client never got to work. The audit trail keeps why. */
async function discardRun(project: Project, run: Run): Promise<void> {
  await transition(project, run, (current) =>
    stopRun(current, 'cancelled', current.why ?? 'it never began', Date.now()),
  );
  eraseRun(project, run);
}

function notesOf(project: Project, run: Run, history: History): string[] {
  const { starts, lastEarlyEnd, waitedMs, unreported, answered } = history;
  const notes = [
    starts > 1 && `The client was started ${starts} times. The last early end: ${lastEarlyEnd}.`,
    waitedMs > 0 && `${formatDuration(waitedMs)} of waiting was not charged to the time limit.`,
    unreported > 0 && `Usage may be incomplete: the client ended ${plural(unreported, 'time')} without reporting it.`,
    answered &&
      !sessionStartedAt(project, run.key) &&
      'No hook fired, so the guard saw no tool call and any stop was gated from outside. Run "realcheck doctor".',
  ];
  return notes.filter((note) => typeof note === 'string');
}

/** Adds what only the driver knows to the run, and returns its report. */
function finishRun(project: Project, run: Run, history: History): { run: Run; report: string } {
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

/** Turns the signals that would end this process into an abort whose reason is the signal's name. */
export function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) process.on(name, () => controller.abort(name));
  // Node undoes what `nohup` does, so a run that writes to no terminal ignores the hang-up itself.
  const hasTerminal = tty.isatty(1) || tty.isatty(2);
  process.on('SIGHUP', () => hasTerminal && controller.abort('SIGHUP'));
  return controller.signal;
}

/** Drives a run as far as it goes. A client that cannot work at all is a `UsageError`, and leaves no new run behind. */
export async function runHeadless(
  taken: TakenRun,
  options: Omit<Job, 'project' | 'run'>,
): Promise<{ run: Run; report: string }> {
  const { project } = taken;
  const run = watchRun(project, taken.run);
  try {
    const history = await restartUntilEnded({ ...options, project, run }, taken.hasSession);
    if (!history.unusable || history.answered) return finishRun(project, run.read(), history);
    if (taken.isNew) await discardRun(project, run.read());
    throw new UsageError(history.unusable);
  } catch (error) {
    const why = `realcheck itself failed: ${describeError(error)}`;
    if (!(error instanceof UsageError)) await run.change((open) => stopRun(open, 'interrupted', why, Date.now()));
    throw error;
  } finally {
    options.progress.close();
    taken.release();
  }
}
