import { setTimeout as sleep } from 'node:timers/promises';
import type { Launch } from '../../client/launch.ts';
import { stopRun } from '../../run/lifecycle.ts';
import { formatDuration } from '../../system/duration.ts';
import type { History } from './history.ts';
import type { Job } from './job.ts';
import { POLL_MS } from './job.ts';
import { backOff } from './recovery.ts';

/** Stops the run's clock and waits. False when `--wait-on-limit` does not reach that far. */
export async function waitOut(job: Job, launch: Launch, history: History): Promise<boolean> {
  const now = Date.now();
  // A start that got no answer was spent in the client's own retries, which is waiting too.
  const since = launch.answered ? now : launch.startedAt;
  history.outagesInARow = launch.answered ? 1 : history.outagesInARow + 1;
  const leftMs = job.waitLimitMs - history.waitedMs - (now - since);
  const waitMs = backOff(history.outagesInARow, (launch.resetsAt ?? now) - now, leftMs);
  const next =
    waitMs === null
      ? `It did not clear within --wait-on-limit (${formatDuration(job.waitLimitMs)})`
      : `Trying again in ${formatDuration(waitMs)}`;
  const why = `${history.lastEarlyEnd}. ${next}`;
  await job.run.change((run) => ({ ...stopRun(run, 'interrupted', why, now), stoppedAt: since }));
  job.progress.say(`${why}.`);
  if (waitMs === null) return false;
  // `realcheck resume` cuts the wait short, as `cancel` and `pause` do.
  while (Date.now() < now + waitMs && !job.signal.aborted && job.run.peek().state === 'interrupted') {
    await sleep(Math.min(POLL_MS, waitMs));
  }
  history.waitedMs += Date.now() - since;
  return true;
}
