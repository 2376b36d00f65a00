import { redactFields } from '../../project/events/record.ts';
import type { Project } from '../../project/paths.ts';
import { isQuoted } from '../cluster/signature.ts';
import type { Cluster, Lesson } from '../types.ts';
import { bestFirst, isActive } from './active.ts';
import { droppedIds, type Memory } from './memory.ts';
import type { Router } from './route.ts';
import { readFailureSignal } from './signals.ts';

const LESSONS_KEPT = 50;

type Teacher = (cluster: Cluster) => Promise<Lesson>;

/** Turns clusters into lessons. Routing needs the source parsers, so it is loaded for the first failure. */
export function createTeacher(project: Project): Teacher {
  let router: Promise<Router> | undefined;
  const route = async (cluster: Cluster): Promise<string | null> => {
    router ??= import('./route.ts').then(({ createRouter }) => createRouter(project));
    return (await router)(cluster);
  };
  return async (cluster) => {
    const module = cluster.kind === 'failure' ? await route(cluster) : null;
    return { ...redactFields({ ...cluster, evidence: '' }), module, recurrences: 0, fresh: true, reminded: [] };
  };
}

/** A dropped lesson is known by its quote too, since the id of its failure can change with a release. */
function withoutDropped(home: string, { recent }: Memory, clusters: Cluster[]): Cluster[] {
  const ids = droppedIds(home);
  const quotes = ids.flatMap((id) => recent.find((each) => each.id === id) ?? readFailureSignal(home, id) ?? []);
  return clusters.filter(
    ({ id, command, evidence }) => !ids.includes(id) && !quotes.some((quote) => isQuoted(quote, command, evidence)),
  );
}

/** DELEGATE: makes a lesson of each ripe cluster that has none and was never dropped. Returns the new ones. */
export async function delegate(
  home: string,
  memory: Memory,
  clusters: Cluster[],
  teach: Teacher,
  now: number,
): Promise<Lesson[]> {
  const taught = new Set(memory.lessons.map(({ id }) => id));
  const untaught = clusters.filter(({ id, ripe }) => ripe && !taught.has(id));
  if (untaught.length === 0) return [];
  const kept = bestFirst([...memory.lessons, ...withoutDropped(home, memory, untaught)], now).slice(0, LESSONS_KEPT);
  const added = await Promise.all(kept.filter(({ id }) => !taught.has(id)).map(teach));
  memory.lessons = [...memory.lessons.filter((lesson) => kept.includes(lesson)), ...added];
  return added.filter((lesson) => isActive(lesson, now));
}
