import { stopRun } from '../run/lifecycle.ts';
import type { Run } from '../run/schema.ts';
import { describeError, UsageError } from '../system/errors.ts';
import { discardRun, finishRun } from './finish.ts';
import type { Job } from './loop/job.ts';
import { restartUntilEnded } from './loop/restart-loop.ts';
import { watchRun } from './loop/watch-run.ts';
import type { TakenRun } from './take-run.ts';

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
