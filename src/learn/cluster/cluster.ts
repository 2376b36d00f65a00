import { cutAtWord } from '../../output/cut.ts';
import type { BusRow } from '../../project/events/read.ts';
import { isOpen } from '../lessons/active.ts';
import { cureOf, isWorkaround, remember, setRemedy } from '../lessons/follow-up.ts';
import { type Cluster, ERROR_CHARS, type FollowUp, REPEATS } from '../types.ts';
import { attemptOf } from './attempt.ts';
import { mainStep, type Step } from './command.ts';
import { type Call, detect, type Failure, type Observation, type Refusal, stepsOfCall } from './detect.ts';
import { tallyGateRow } from './from-gate.ts';
import { occur } from './occur.ts';
import { failureSignature, isQuoted, refusalSignature, type Signature } from './signature.ts';
import type { Tally } from './tally.ts';

const FOLLOWED_AT_ONCE = 3;
const FOLLOW_CALLS = 20;
/** A remedy shows itself within this many follow-ups. Following every failure makes a pass several times slower. */
const ENOUGH_FOLLOW_UPS = 20;

function followUpsOf(tally: Tally, { session, at }: Call): FollowUp[] {
  const all = tally.followUps.get(session);
  if (!all) return [];
  const open = all.filter((followUp) => isOpen(followUp, at));
  tally.followUps.set(session, open);
  return open;
}

/** A red check that the agent then works on starts counting again. */
function noteWork(tally: Tally, followUp: FollowUp): void {
  const cluster = tally.clusters.get(followUp.id);
  if (cluster?.nature === 'check') cluster.streak = 0;
}

function follow(tally: Tally, { id, ripe }: Cluster, { session, at }: Call, open: FollowUp[]): void {
  const times = tally.followed.get(id) ?? 0;
  if (times === ENOUGH_FOLLOW_UPS) return;
  if (ripe) tally.followed.set(id, times + 1);
  const others = open.filter((followUp) => followUp.id !== id).slice(1 - FOLLOWED_AT_ONCE);
  const started = { id, session, at, callsLeft: FOLLOW_CALLS, commands: [], files: [], solved: false };
  tally.followUps.set(session, [...others, started]);
}

/** A failure keeps the id under which an earlier release stored it. */
export function signatureIn(tally: Tally, failure: Failure): Signature | null {
  const signature = failureSignature(failure);
  if (!signature || tally.clusters.has(signature.id)) return signature;
  const earlier = tally.inherited.find((quote) => isQuoted(quote, failure.call.args, failure.output));
  return earlier ? { ...signature, id: earlier.id } : signature;
}

function addFailure(tally: Tally, failure: Failure): void {
  const { call } = failure;
  const steps = stepsOfCall(call);
  const signature = signatureIn(tally, failure);
  if (!signature) return;
  const followUps = followUpsOf(tally, call);
  const editsFirst = steps.length > 1 && steps.some(({ kind }) => kind === 'edit');
  if (failure.afterEdit || editsFirst) for (const followUp of followUps) noteWork(tally, followUp);
  const cluster = occur(tally, failure.kind, call, signature);
  cluster.evidence = cutAtWord(failure.output, ERROR_CHARS);
  follow(tally, cluster, call, followUps);
  if (failure.gated) return;
  cluster.streak++;
  remember(cluster.sessions, call.session, REPEATS);
  if (cluster.streak >= REPEATS || cluster.sessions.length >= REPEATS) cluster.ripe = true;
}

function addRefusal(tally: Tally, refusal: Refusal): void {
  const cluster = occur(tally, refusal.kind, refusal.call, refusalSignature(refusal));
  cluster.by = refusal.by;
  // One interruption says little, and three say that the call hangs or is unwanted.
  if (refusal.kind === 'rejection' || cluster.count >= REPEATS) cluster.ripe = true;
}

function clear(tally: Tally, call: Call, step: Step | undefined, approvedOnly: boolean): void {
  const attempt = attemptOf(call, step, tally.root);
  const clusters = tally.failing.get(attempt);
  if (!clusters) return;
  for (const cluster of clusters) {
    // A harmless `git push` does not take back the refusal of `git add -A && git push`.
    if (cluster.kind === 'failure' || cluster.kind === 'known-failure' ? approvedOnly : cluster.command !== call.args)
      continue;
    clusters.delete(cluster);
    if (cluster.gone) continue;
    cluster.gone = true;
    cluster.sessions = [];
    cluster.changedAt = Math.max(cluster.changedAt, call.at);
    const followUp = followUpsOf(tally, call).find(({ id }) => id === cluster.id);
    if (!followUp) continue;
    followUp.callsLeft = 0;
    const cure = cureOf(followUp, cluster);
    if (cure) setRemedy(cluster, cure, cluster.changedAt);
  }
  if (clusters.size === 0) tally.failing.delete(attempt);
}

function followStep(tally: Tally, followUp: FollowUp, step: Step, call: Call): void {
  if (step.kind === 'edit') noteWork(tally, followUp);
  const cluster = tally.clusters.get(followUp.id);
  if (!cluster || cluster.gone) return;
  if (!followUp.solved && isWorkaround(step, cluster)) {
    followUp.solved = true;
    const text = step.dir ? `cd ${step.dir} && ${step.text}` : step.text;
    setRemedy(cluster, { how: 'instead', text }, Math.max(cluster.changedAt, call.at));
  }
  if (step.kind === 'run' || step.kind === 'edit') remember(followUp.commands, step.text);
}

function addSuccess(tally: Tally, call: Call, isEdit: boolean): void {
  const followUps = followUpsOf(tally, call);
  if (!call.isShell) clear(tally, call, undefined, false);
  for (const step of stepsOfCall(call)) {
    if (step.decides) clear(tally, call, step, false);
    for (const followUp of followUps) followStep(tally, followUp, step, call);
  }
  for (const followUp of followUps) {
    followUp.callsLeft--;
    if (!isEdit) continue;
    noteWork(tally, followUp);
    remember(followUp.files, call.args);
  }
}

/** The gate's failures become a lesson only when the run ends without curing them. */
function giveUp(tally: Tally, { session }: Call): void {
  const cluster = tally.clusters.get(tally.followUps.get(session)?.at(-1)?.id ?? '');
  if (cluster && !cluster.gone && cluster.count >= REPEATS) cluster.ripe = true;
}

/** CLUSTER: adds a row to the tally, and returns what kind of observation it was. */
export function tallyRow(tally: Tally, row: BusRow, time: number): Observation['kind'] | undefined {
  tallyGateRow(tally, row, time);
  const observation = detect(row, time);
  if (!observation) return undefined;
  const { call } = observation;
  if (observation.kind === 'failure') addFailure(tally, observation);
  else if ('by' in observation) addRefusal(tally, observation);
  else if (observation.kind === 'gave-up') giveUp(tally, call);
  else if (observation.kind === 'approval') clear(tally, call, mainStep(stepsOfCall(call)), true);
  else addSuccess(tally, call, observation.kind === 'edit');
  return observation.kind;
}
