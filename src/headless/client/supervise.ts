import path from 'node:path';
import { type Launch, launchClient } from '../../client/launch.ts';
import { adoptRun } from '../../gate/session.ts';
import type { ClientEvent } from '../../hosts/client.ts';
import type { Run } from '../../run/schema.ts';
import { endedInPass } from '../../run/states.ts';
import { moveRun, runPath, updateRun } from '../../run/store.ts';
import { HOUR, SECOND } from '../../system/duration.ts';
import { describeError } from '../../system/errors.ts';
import { isHeld } from '../../system/lock.ts';
import type { Job } from '../loop/job.ts';
import { isOpen, POLL_MS } from '../loop/job.ts';

/** How long a client may go on after its run has stopped. One may otherwise wait ten minutes for a dev server. */
function graceMs(run: Run): number {
  if (run.state === 'cancelled' || run.state === 'paused') return 0;
  // Its Stop hook is shipping.
  if (endedInPass(run) && run.ship) return HOUR;
  return run.state === 'blocked' ? 30 * SECOND : 10 * SECOND;
}

function isOverdue({ project }: Job, run: Run, now: number): boolean {
  if (!isOpen(run)) return now >= (run.stoppedAt ?? now) + graceMs(run);
  // A check in flight may still pass.
  return now >= run.deadline && !isHeld(runPath(project, run.key, 'stop.lock'));
}

/** Makes the run that session's, unless a hook already has. */
function claimSession(job: Job, session: string): void {
  const { project } = job;
  const run = job.run.peek();
  if (run.state === 'pending') adoptRun(project, run, { session, host: job.setup.host, clientPid: process.pid });
  else if (run.session !== session && isOpen(run)) moveRun(project, run, session);
  // The pid lets `status` tell when this process has died.
  updateRun(project, job.run.peek(), (current) => ({ ...current, clientPid: current.clientPid ?? process.pid }));
}

/** Starts the client and watches the run until it exits. It is ended at the deadline, on Ctrl-C, or once the run stops. */
export async function superviseClient(
  job: Job,
  { session, prompt }: { session: { id: string; resume: boolean }; prompt: string },
): Promise<Launch> {
  const { progress } = job;
  const stopper = new AbortController();
  const watch = (): void => {
    const run = job.run.peek();
    progress.update(run);
    if (job.signal.aborted || isOverdue(job, run, Date.now())) stopper.abort();
  };
  const onEvent = (event: ClientEvent): void => {
    if (event.kind === 'tool') {
      // Print a blocked stop before the tool call that follows it.
      progress.update(job.run.peek());
      progress.step(event.text.replaceAll(job.project.root + path.sep, ''));
    }
    if (event.kind === 'retry') progress.step(`The client is retrying: ${event.text}`);
    if (event.kind !== 'session') return;
    try {
      claimSession(job, event.id);
    } catch (error) {
      progress.say(describeError(error));
    }
  };
  const timer = setInterval(watch, POLL_MS);
  try {
    const env = { REALCHECK_RUN: job.run.peek().key };
    const cwd = job.project.root;
    const { client, permissions, userArgs } = job.setup;
    const args = client.args(session, [...permissions, ...userArgs]);
    const launch = await launchClient(job.setup, { args, prompt, cwd, env, signal: stopper.signal, onEvent });
    progress.update(job.run.read());
    return launch;
  } finally {
    clearInterval(timer);
  }
}
