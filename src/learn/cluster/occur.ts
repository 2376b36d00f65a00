import { remember } from '../lessons/follow-up.ts';
import { type Cluster, ID_VERSION } from '../types.ts';
import { attemptOf } from './attempt.ts';
import { mainStep } from './command.ts';
import { type Call, stepsOfCall } from './detect.ts';
import type { Signature } from './signature.ts';
import { markFailing, type Tally, trimTally } from './tally.ts';

const ATTEMPTS_KEPT = 5;

function newCluster(kind: Cluster['kind'], { id, nature }: Signature, { tool, isShell, at }: Call): Cluster {
  const latest = { command: '', error: '', evidence: '', by: '', lastAt: 0, changedAt: 0 };
  const history = { attempts: [], count: 0, streak: 0, sessions: [], ripe: false, gone: false, remedy: null };
  return { id, idVersion: ID_VERSION, kind, nature, tool, isShell, firstAt: at, ...latest, ...history };
}

/** Counts one more occurrence of a cause. */
export function occur(tally: Tally, kind: Cluster['kind'], call: Call, signature: Signature): Cluster {
  let cluster = tally.clusters.get(signature.id);
  if (!cluster) {
    trimTally(tally);
    cluster = newCluster(kind, signature, call);
    tally.clusters.set(cluster.id, cluster);
  }
  cluster.command = call.args;
  cluster.cwd = call.cwd;
  cluster.error = signature.headline;
  cluster.count++;
  cluster.gone = false;
  cluster.lastAt = Math.max(cluster.lastAt, call.at);
  cluster.changedAt = Math.max(cluster.changedAt, call.at);
  const attempt = attemptOf(call, mainStep(stepsOfCall(call)), tally.root);
  if (cluster.attempts.length === ATTEMPTS_KEPT && !cluster.attempts.includes(attempt)) {
    const forgotten = cluster.attempts[0] as number;
    const others = tally.failing.get(forgotten);
    if (others?.delete(cluster) && others.size === 0) tally.failing.delete(forgotten);
  }
  remember(cluster.attempts, attempt, ATTEMPTS_KEPT);
  markFailing(tally, cluster, attempt);
  return cluster;
}
