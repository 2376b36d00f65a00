import { groupBy } from '../../system/group-by.ts';
import { type Cluster, type FollowUp, ID_VERSION, type Lesson } from '../types.ts';

/** The clusters seen so far, with what is needed to add the next observation in constant time. */
export class Tally {
  readonly root: string;
  readonly clusters = new Map<string, Cluster>();
  /** The clusters that are not gone, by the calls whose success would clear them. */
  readonly failing = new Map<number, Set<Cluster>>();
  /** Failures whose ids an earlier release made. */
  readonly inherited: Cluster[];
  /** How often each ripe cluster's failures were followed up in this reading. */
  readonly followed = new Map<string, number>();
  followUps: Map<string, FollowUp[]>;

  constructor(root: string, lessons: Lesson[], known: Cluster[] = [], followUps: FollowUp[] = []) {
    this.root = root;
    this.inherited = [...lessons, ...known].filter((each) => each.kind === 'failure' && each.idVersion !== ID_VERSION);
    this.followUps = groupBy(followUps, ({ session }) => session);
    for (const cluster of known) {
      if (!lessons.some(({ id, changedAt }) => id === cluster.id && changedAt > cluster.changedAt)) add(this, cluster);
    }
    for (const lesson of lessons) if (!this.clusters.has(lesson.id)) add(this, seedOf(lesson));
  }
}

export function markFailing(tally: Tally, cluster: Cluster, attempt: number): void {
  tally.failing.set(attempt, (tally.failing.get(attempt) ?? new Set<Cluster>()).add(cluster));
}

function add(tally: Tally, cluster: Cluster): void {
  tally.clusters.set(cluster.id, cluster);
  if (!cluster.gone) for (const attempt of cluster.attempts) markFailing(tally, cluster, attempt);
}

/** A lesson as an empty cluster, so that a success retires it even if its failures are older than the rows read. */
function seedOf(lesson: Lesson): Cluster {
  const { module, recurrences, fresh, reminded, ...cluster } = lesson;
  const remedy = cluster.remedy && { ...cluster.remedy, times: 0 };
  const unseen = { count: 0, streak: 0, sessions: [], ripe: false, lastAt: 0, changedAt: 0 };
  return { ...cluster, ...unseen, attempts: [...cluster.attempts], remedy };
}

/** The clusters most worth keeping, best first. */
export function strongest(tally: Tally, limit: number): Cluster[] {
  const worth = (cluster: Cluster): number => (cluster.ripe ? 1 + Math.min(cluster.count, 3) : 0);
  const seen = [...tally.clusters.values()].filter(({ count }) => count > 0);
  return seen.sort((a, b) => worth(b) - worth(a) || b.lastAt - a.lastAt).slice(0, limit);
}

const MAX_CLUSTERS = 5000;
const MAX_SESSIONS = 1000;

/** Keeps memory flat on a bus of failures that never repeat. */
export function trimTally(tally: Tally): void {
  if (tally.followUps.size > MAX_SESSIONS) tally.followUps = new Map([...tally.followUps].slice(-MAX_SESSIONS / 2));
  if (tally.clusters.size <= MAX_CLUSTERS && tally.failing.size <= 4 * MAX_CLUSTERS) return;
  const all = [...tally.clusters.values()];
  const seeds = all.filter(({ count }) => count === 0);
  const repeating = all.filter(({ count, ripe }) => count > 1 && !ripe).slice(-MAX_CLUSTERS / 5);
  const kept = new Set([...seeds, ...strongest(tally, MAX_CLUSTERS / 5), ...repeating]);
  tally.clusters.clear();
  tally.failing.clear();
  tally.followed.clear();
  for (const cluster of kept) add(tally, cluster);
}
