import { randomUUID } from 'node:crypto';
import { outOfTime, reactivate, stopRun } from '../run/lifecycle.ts';
import { moveRun } from '../run/move.ts';
import { updateRun } from '../run/store.ts';
import { attendClient } from './attend.ts';
import { isOpen } from './follow.ts';
import { type History, newHistory, noteLaunch } from './history.ts';
import type { Job } from './job.ts';
import type { Launch } from './launch.ts';
import { nextMove } from './next-move.ts';
import { waitOut } from './outage.ts';
import { CONTINUE_PROMPT, goalPrompt } from './prompt.ts';
import { addSpend } from './usage.ts';
import { describeEarlyEnd, describeUnusable } from './wording.ts';

function activate(job: Job): Promise<unknown> {
  return job.run.change((run) => {
    const active = { ...reactivate(run, Date.now()), clientPid: process.pid };
    // An outage before the first session leaves it waiting for one again.
    return active.session ? active : { ...active, state: 'pending' };
  });
}

async function startClient(job: Job, history: History): Promise<Launch> {
  const run = job.run.read();
  const parts = [history.knowsGoal ? null : await goalPrompt(run), history.reason].filter(Boolean);
  const session = { id: run.key, resume: history.hasSession };
  const launch = await attendClient(job, { session, prompt: parts.join('\n\n') || CONTINUE_PROMPT });
  const { spendIsCumulative } = job.setup.client;
  const after = job.run.read();
  if (launch.spend) {
    updateRun(job.project, after, (now) => ({ ...now, usage: addSpend(now.usage, launch.spend, spendIsCumulative) }));
  }
  noteLaunch(history, launch);
  if (launch.message) job.progress.say(`The agent: ${launch.message}`);
  return launch;
}

/** The stop that the client's hook did not get to decide. Returns the block's reason, if it blocks. */
async function applyGate(job: Job, message: string): Promise<string | null> {
  const { project, signal } = job;
  await activate(job);
  const run = job.run.read();
  if (!run.session) return null;
  // A check in flight is abandoned when its run is paused.
  const pause = (): unknown => updateRun(project, run, (now) => (isOpen(now) ? { ...now, state: 'paused' } : now));
  signal.addEventListener('abort', pause);
  const outcome = await job.gate(project, {
    session: run.session,
    message,
    waitsForSubagent: false,
    arrivedAt: Date.now(),
  });
  signal.removeEventListener('abort', pause);
  if (signal.aborted) updateRun(project, run, (now) => (now.state === 'paused' ? { ...now, state: 'active' } : now));
  job.progress.update(job.run.read());
  return outcome?.reply.kind === 'block' ? outcome.reply.reason : null;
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
  const move = nextMove(launch, resumed, history.answered);
  history.lastEarlyEnd = await describeEarlyEnd(job.setup, launch);
  if (move === 'wait') {
    const outages = await waitOut(job, launch, history.lastEarlyEnd, history.outages);
    history.outages = outages ?? history.outages;
    return outages !== null;
  }
  if (move === 'new-session') {
    history.lastEarlyEnd = `Session ${run.key} could not be resumed`;
    job.progress.say(`${history.lastEarlyEnd}, so a new one takes the run.`);
    Object.assign(history, { hasSession: false, knowsGoal: false });
    if (job.setup.client.acceptsSessionId) moveRun(job.project, run, randomUUID());
    return true;
  }
  if (move === 'unusable' || !run.session) {
    history.unusable = await describeUnusable(job.setup, launch);
    return halt(job, 'interrupted', history.unusable);
  }
  const detail =
    launch.ending.kind === 'exit' && launch.ending.code !== 0 && !launch.failure ? ` ${launch.stderr}` : '';
  job.progress.say(`${history.lastEarlyEnd}. Applying the gate.${detail}`);
  history.reason = await applyGate(job, launch.message);
  if (move === 'last-gate') return halt(job, 'interrupted', history.lastEarlyEnd);
  return history.reason !== null || halt(job, 'interrupted', 'the gate reached no verdict');
}

/** Starts the client again and again, until the run ends or nothing more can be done for it. */
export async function drive(job: Job, hasSession: boolean): Promise<History> {
  const history = newHistory(hasSession);
  const goesOn = (): boolean => !job.signal.aborted && isOpen(job.run.read());
  while (goesOn()) {
    await activate(job);
    const resumed = history.hasSession;
    const launch = await startClient(job, history);
    if (!goesOn() || !(await recover(job, history, launch, resumed))) break;
  }
  if (job.signal.aborted) await halt(job, 'interrupted', `realcheck run was stopped by ${job.signal.reason}`);
  return history;
}
