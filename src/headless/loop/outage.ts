import { setTimeout as sleep } from 'node:timers/promises';
import { stopRun } from '../../run/lifecycle.ts';
import { formatDuration } from '../../system/duration.ts';
import type { Launch } from '../client/launch.ts';
import type { Job } from './job.ts';
import { backOff } from './recovery.ts';
import { POLL_MS } from './watch-run.ts';

export interface Outages {
  /** Failures since the model last answered. */
  inARow: number;
  waitedMs: number;
}

/** Stops the run's clock and waits. Null when `--wait-on-limit` does not reach that far. */
export async function waitOut(job: Job, launch: Launch, cause: string, earlier: Outages): Promise<Outages | null> {
  const now = Date.now();
  // A start that got no answer was spent in the client's own retries, which is waiting too.
  const since = launch.answered ? now : launch.startedAt;
  const inARow = launch.answered ? 1 : earlier.inARow + 1;
  const leftMs = job.waitLimitMs - earlier.waitedMs - (now - since);
  const waitMs = backOff(inARow, (launch.resetsAt ?? now) - now, leftMs);
  const next =
    waitMs === null
      ? `It did not clear within --wait-on-limit (${formatDuration(job.waitLimitMs)})`
      : `Trying again in ${formatDuration(waitMs)}`;
  const why = `${cause}. ${next}`;
  await job.run.change((run) => ({ ...stopRun(run, 'interrupted', why, now), stoppedAt: since }));
  job.progress.say(`${why}.`);
  if (waitMs === null) return null;
  // `realcheck resume` cuts the wait short, as `cancel` and `pause` do.
  while (Date.now() < now + waitMs && !job.signal.aborted && job.run.peek().state === 'interrupted') {
    await sleep(Math.min(POLL_MS, waitMs));
  }
  return { inARow, waitedMs: earlier.waitedMs + Date.now() - since };
}
