import { busHome, redactFields } from '../../project/events/record.ts';
import type { Env, Project } from '../../project/paths.ts';
import { DAY } from '../../system/duration.ts';
import { tallyNewRows } from '../cluster/new-rows.ts';
import { isLoopEnabled } from '../schedule.ts';
import type { Cluster, Lesson } from '../types.ts';
import { bestFirst, isActive } from './active.ts';
import { delegate, lazyRouter, lessonOf } from './delegate.ts';
import { isOpen } from './follow-up.ts';
import { renderLessons } from './lesson-text.ts';
import { syncMarkers } from './markers.ts';
import { type Memory, updateMemory } from './memory.ts';
import { verify } from './verify-remedy.ts';

const RECENT_KEPT = 30;
const RECENT_MS = 7 * DAY;

async function catchUp(project: Project, home: string, memory: Memory, now: number): Promise<void> {
  const counted = new Map(memory.recent.map(({ id, changedAt }) => [id, changedAt]));
  const { tally, cursor } = tallyNewRows(project.root, home, memory, now);
  const recent = [...tally.clusters.values()]
    .filter(({ lastAt }) => lastAt > now - RECENT_MS)
    .sort((a, b) => b.lastAt - a.lastAt)
    .slice(0, RECENT_KEPT);
  const route = lazyRouter(project);
  verify(memory.lessons, tally.clusters, now);
  await delegate(home, memory, recent, async (each) => lessonOf(each, await route(each)), now);
  // A row written by hand may hold a secret.
  const stored = (each: Cluster) => (counted.get(each.id) === each.changedAt ? each : redactFields(each));
  const followUps = [...tally.followUps.values()].flat().filter((followUp) => isOpen(followUp, now));
  memory.recent = recent.map(stored);
  memory.followUps = redactFields(followUps.slice(-RECENT_KEPT));
  memory.cursor = cursor;
}

export function activeLessons(memory: Memory, now: number): Lesson[] {
  return bestFirst(memory.lessons, now).filter((lesson) => isActive(lesson, now));
}

/** Learns from the rows added since the last hook, and returns the text of the active lessons that `choose` picks. */
export async function learnAndTell(
  project: Project,
  env: Env,
  choose: (active: Lesson[], memory: Memory) => Lesson[],
): Promise<string | null> {
  const now = Date.now();
  if (!isLoopEnabled(env)) {
    syncMarkers(project, null, now);
    return null;
  }
  const home = busHome(project, env);
  return updateMemory(home, async (memory) => {
    await catchUp(project, home, memory, now);
    const chosen = choose(activeLessons(memory, now), memory);
    for (const lesson of chosen) lesson.fresh = false;
    syncMarkers(project, memory, now);
    return renderLessons(chosen);
  });
}
