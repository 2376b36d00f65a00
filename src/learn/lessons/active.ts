import { DAY, HOUR, MINUTE } from '../../system/duration.ts';
import type { Cluster, FollowUp } from '../types.ts';

const FOLLOW_MS = 30 * MINUTE;

export function isOpen(followUp: FollowUp, now: number): boolean {
  return followUp.callsLeft > 0 && Math.abs(now - followUp.at) < FOLLOW_MS;
}

function isPersonal({ kind, by }: Cluster): boolean {
  return kind === 'rejection' && by !== 'guard' && by !== 'host';
}

/** What a person refused stays unwanted for longer than a machine stays broken. */
function hasExpired(cluster: Cluster, now: number): boolean {
  return now - cluster.lastAt > (isPersonal(cluster) ? 30 : 7) * DAY;
}

/** A step that had to be run first more than once, such as starting a database, will be needed again. */
function needsSameCure({ remedy, nature }: Cluster): boolean {
  return nature === 'setup' && remedy?.how === 'first' && remedy.times > 1;
}

/** The guard gives its reason as it refuses, so a later session needs to hear it only if agents keep trying. */
export function awaitsRepeat(cluster: Cluster, now: number): boolean {
  return cluster.by === 'guard' && cluster.count < 2 && !cluster.gone && !hasExpired(cluster, now);
}

export function isActive(cluster: Cluster, now: number): boolean {
  return !hasExpired(cluster, now) && !awaitsRepeat(cluster, now) && (!cluster.gone || needsSameCure(cluster));
}

/** Recent lessons come first, with a head start for what the agent could not find out by trying once. */
function worth(cluster: Cluster): number {
  const isRefusal = cluster.kind === 'rejection' || cluster.kind === 'abort';
  const headStart = cluster.remedy ? 2 * DAY : isRefusal && !isPersonal(cluster) ? 0 : DAY;
  return cluster.lastAt + headStart + Math.min(cluster.count, 10) * HOUR;
}

export function bestFirst<Item extends Cluster>(items: Item[], now: number): Item[] {
  return items.toSorted((a, b) => Number(isActive(b, now)) - Number(isActive(a, now)) || worth(b) - worth(a));
}
