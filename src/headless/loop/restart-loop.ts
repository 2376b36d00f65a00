import { randomUUID } from 'node:crypto';
import type { Launch } from '../../client/launch.ts';
import { addSpend } from '../../client/usage.ts';
import { outOfTime, stopRun } from '../../run/lifecycle.ts';
import { moveRun, updateRun } from '../../run/store.ts';
import { superviseClient } from '../client/supervise.ts';
import { describeEarlyEnd, describeUnusable, promptFor } from '../wording.ts';
import { activate, applyGate, reopenIfChanged } from './apply-gate.ts';
import { History } from './history.ts';
import type { Job } from './job.ts';
import { isOpen } from './job.ts';
import { waitOut } from './outage.ts';
import { chooseRecovery } from './recovery.ts';

async function startClient(job: Job, history: History): Promise<Launch> {
  const run = job.run.read();
  const session = { id: run.session ?? randomUUID(), resume: history.hasSession };
  const launch = await superviseClient(job, { session, prompt: promptFor(job.project, run, history) });
  const { spendIsCumulative } = job.setup.client;
  const after = job.run.read();
  if (launch.spend) {
    updateRun(job.project, after, (now) => ({ ...now, usage: addSpend(now.usage, launch.spend, spendIsCumulative) }));
  }
  history.note(launch);
  if (launch.message) job.progress.say(`The agent: ${launch.message}`);
  return launch;
}

async function halt(job: Job, state: 'interrupted' | 'expired', why: string): Promise<false> {
  await job.run.change((run) => stopRun(run, state, why, Date.now()));
  return false;
}

/** Deals with a client that has ended while the run is open. True if it is to be started again. */
async function recover(job: Job, history: History, launch: Launch, resumed: boolean): Promise<boolean> {
  const run = job.run.read();
  if (Date.now() >= run.deadline && !launch.failure) {
    await applyGate(job, launch.message);
    return job.signal.aborted ? false : halt(job, 'expired', outOfTime(run));
  }
  const recovery = chooseRecovery(launch, resumed, history.answered);
  history.lastEarlyEnd = describeEarlyEnd(job.setup, launch);
  if (recovery === 'wait') return waitOut(job, launch, history);
  if (recovery === 'new-session') {
    history.lastEarlyEnd = `Session ${run.key} could not be resumed`;
    job.progress.say(`${history.lastEarlyEnd}, so a new one takes the run.`);
    Object.assign(history, { hasSession: false, replaced: run.session });
    if (job.setup.client.acceptsSessionId) moveRun(job.project, run, randomUUID());
    return true;
  }
  if (recovery === 'unusable' || !run.session) {
    // A new session failed too, so the old one was not the cause. Give the run back to it.
    if (history.replaced) moveRun(job.project, run, history.replaced);
    history.unusable = describeUnusable(job.setup, launch);
    return halt(job, 'interrupted', history.unusable);
  }
  const detail =
    launch.ending.kind === 'exit' && launch.ending.code !== 0 && !launch.failure ? ` ${launch.stderr}` : '';
  job.progress.say(`${history.lastEarlyEnd}. Applying the gate.${detail}`);
  history.reason = await applyGate(job, launch.message);
  if (recovery === 'last-gate') return halt(job, 'interrupted', history.lastEarlyEnd);
  return history.reason !== null || halt(job, 'interrupted', 'the gate reached no verdict');
}

/** Starts the client again and again, until the run ends or nothing more can be done for it. */
export async function restartUntilEnded(job: Job, hasSession: boolean): Promise<History> {
  const history = new History();
  history.hasSession = hasSession;
  const goesOn = (): boolean => !job.signal.aborted && isOpen(job.run.read());
  while (goesOn()) {
    await activate(job);
    const resumed = history.hasSession;
    const launch = await startClient(job, history);
    await reopenIfChanged(job);
    if (!goesOn() || !(await recover(job, history, launch, resumed))) break;
  }
  if (job.signal.aborted) await halt(job, 'interrupted', `it was stopped by ${job.signal.reason}`);
  return history;
}
