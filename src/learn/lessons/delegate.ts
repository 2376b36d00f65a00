import { redactFields } from '../../project/events/record.ts';
import type { Project } from '../../project/paths.ts';
import type { Cluster, Lesson } from '../types.ts';
import { bestFirst, isActive } from './active.ts';
import { droppedIds, type Memory } from './memory.ts';

const LESSONS_KEPT = 50;

export type Router = (cluster: Cluster) => string | null;

/** Routing asks git for the project's files, so it is loaded only when there is something to route. */
export function lazyRouter(project: Project): (cluster: Cluster) => Promise<string | null> {
  let router: Promise<Router> | undefined;
  return async (cluster) => {
    if (cluster.kind !== 'failure') return null;
    router ??= import('./route.ts').then(({ createRouter }) => createRouter(project));
    return (await router)(cluster);
  };
}

export function lessonOf(cluster: Cluster, module: string | null): Lesson {
  return { ...redactFields({ ...cluster, evidence: '' }), module, recurrences: 0, fresh: true, reminded: [] };
}

/** DELEGATE: makes a lesson of each ripe cluster that has none and was never dropped. Returns the new ones. */
export async function delegate(
  home: string,
  memory: Memory,
  clusters: Cluster[],
  teach: (cluster: Cluster) => Promise<Lesson>,
  now: number,
): Promise<Lesson[]> {
  const taught = new Set(memory.lessons.map(({ id }) => id));
  const untaught = clusters.filter(({ id, ripe }) => ripe && !taught.has(id));
  if (untaught.length === 0) return [];
  const dropped = new Set(droppedIds(home));
  const kept = bestFirst([...memory.lessons, ...untaught.filter(({ id }) => !dropped.has(id))], now).slice(
    0,
    LESSONS_KEPT,
  );
  const added = await Promise.all(kept.filter(({ id }) => !taught.has(id)).map(teach));
  memory.lessons = [...memory.lessons.filter((lesson) => kept.includes(lesson)), ...added];
  return added.filter((lesson) => isActive(lesson, now));
}
