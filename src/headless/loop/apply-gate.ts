import { writesSince } from '../../gate/stop/check-writes.ts';
import { readLastStop } from '../../gate/stop/last-stop.ts';
import { reactivate } from '../../run/lifecycle.ts';
import { endedInPass } from '../../run/states.ts';
import { updateRun } from '../../run/store.ts';
import { transition } from '../../run/transition.ts';
import { chosenModel } from '../client/setup.ts';
import type { Job } from './job.ts';
import { isOpen } from './job.ts';

/** Starts the run's clock again, and records this process so that `status` notices if it dies. */
export function activate(job: Job): Promise<unknown> {
  return job.run.change((run) => {
    const active = { ...reactivate(run, Date.now()), clientPid: process.pid };
    // An outage before the first session leaves it waiting for one again.
    return active.session ? active : { ...active, state: 'pending' };
  });
}

/** A client can go on after its verified stop, as when another hook blocks it. What it changed then is unchecked. */
export async function reopenIfChanged(job: Job): Promise<void> {
  const { project } = job;
  const run = job.run.read();
  // What was shipped has been checked as a commit.
  const checked = endedInPass(run) && !run.ship ? readLastStop(project, run)?.tree : null;
  if (!checked || writesSince(checked, run.outputs).changed.length === 0) return;
  job.progress.say('Files changed after the check passed, so it must pass again.');
  await transition(project, run, (current) => ({ ...current, state: 'active', why: null, stoppedAt: null }));
}

/** Runs the gate for a client that ended without its Stop hook deciding. Returns the block's reason, if it blocks. */
export async function applyGate(job: Job, message: string): Promise<string | null> {
  const { project, signal } = job;
  await activate(job);
  const run = job.run.read();
  if (!run.session) return null;
  // Pausing the run is how Ctrl-C stops a check in flight.
  const pause = (): unknown => updateRun(project, run, (now) => (isOpen(now) ? { ...now, state: 'paused' } : now));
  signal.addEventListener('abort', pause);
  const outcome = await job.gate(project, {
    session: run.session,
    message,
    waitsForSubagent: false,
    arrivedAt: Date.now(),
    author: { host: job.setup.host, model: chosenModel(job.setup) },
  });
  signal.removeEventListener('abort', pause);
  if (signal.aborted) updateRun(project, run, (now) => (now.state === 'paused' ? { ...now, state: 'active' } : now));
  job.progress.update(job.run.read());
  return outcome?.reply.kind === 'block' ? outcome.reply.reason : null;
}
