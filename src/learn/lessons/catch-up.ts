import { type Cursor, type RowVisitor, readBus } from '../../project/events/read.ts';
import { busHome, redactFields } from '../../project/events/record.ts';
import type { Env, Project } from '../../project/paths.ts';
import { DAY } from '../../system/duration.ts';
import { cluster } from '../cluster/cluster.ts';
import { detect } from '../cluster/detect.ts';
import { createTally, type Tally } from '../cluster/tally.ts';
import { isLoopEnabled } from '../schedule.ts';
import type { Cluster, Lesson } from '../types.ts';
import { bestFirst, isActive, isOpen } from './active.ts';
import { createTeacher, delegate } from './delegate.ts';
import { renderLessons } from './lesson-text.ts';
import { syncMarkers } from './markers.ts';
import { type Memory, updateMemory } from './memory.ts';
import { verifyLessons } from './verify-lessons.ts';

const RECENT_KEPT = 30;
const RECENT_MS = 7 * DAY;
/** How much of the bus's end a hook reads. Rows before that are left to the next pass. */
const CATCH_UP_BYTES = 48 * 1024;

/** The memory's tally, with the rows added since a hook last read the bus. */
export function tallyNewRows(
  root: string,
  home: string,
  memory: Memory,
  now: number,
): { tally: Tally; cursor: Cursor | null } {
  let tally = createTally(root, memory.lessons, memory.recent, memory.followUps);
  const onRestart = (): void => {
    tally = createTally(root, memory.lessons);
  };
  const visit: RowVisitor = (row, time) => {
    const observation = Math.abs(now - time) < DAY ? detect(row, time) : null;
    if (observation) cluster(tally, observation);
  };
  const { cursor } = readBus(home, visit, { after: memory.cursor, maxBytes: CATCH_UP_BYTES, onRestart });
  return { tally, cursor };
}

async function catchUp(project: Project, home: string, memory: Memory, now: number): Promise<Tally> {
  const counted = new Map(memory.recent.map(({ id, changedAt }) => [id, changedAt]));
  const { tally, cursor } = tallyNewRows(project.root, home, memory, now);
  const recent = [...tally.clusters.values()]
    .filter(({ lastAt }) => lastAt > now - RECENT_MS)
    .sort((a, b) => b.lastAt - a.lastAt)
    .slice(0, RECENT_KEPT);
  verifyLessons(memory.lessons, tally.clusters, now);
  await delegate(home, memory, recent, createTeacher(project), now);
  // A row written by hand may hold a secret. An unchanged cluster was redacted when it was stored.
  const stored = (each: Cluster) => (counted.get(each.id) === each.changedAt ? each : redactFields(each));
  const followUps = [...tally.followUps.values()].flat().filter((followUp) => isOpen(followUp, now));
  memory.recent = recent.map(stored);
  memory.followUps = redactFields(followUps.slice(-RECENT_KEPT));
  memory.cursor = cursor;
  return tally;
}

export function activeLessons(memory: Memory, now: number): Lesson[] {
  return bestFirst(memory.lessons, now).filter((lesson) => isActive(lesson, now));
}

/** Learns from the rows added since the last hook, and returns the text of the active lessons that `choose` picks. */
export async function learnAndTell(
  project: Project,
  env: Env,
  choose: (active: Lesson[], tally: Tally) => Lesson[],
): Promise<string | null> {
  const now = Date.now();
  if (!isLoopEnabled(env)) {
    syncMarkers(project, null, now);
    return null;
  }
  const home = busHome(project, env);
  return updateMemory(home, async (memory) => {
    const tally = await catchUp(project, home, memory, now);
    const chosen = choose(activeLessons(memory, now), tally);
    for (const lesson of chosen) lesson.fresh = false;
    syncMarkers(project, memory, now);
    return renderLessons(chosen);
  });
}
