import { redactFields } from '../../project/events/record.ts';
import type { Project } from '../../project/paths.ts';
import type { Cluster, Lesson } from '../types.ts';
import { bestFirst, isActive } from './active.ts';
import { withoutDropped } from './drop.ts';
import type { Memory } from './memory.ts';

const LESSONS_KEPT = 50;

export async function teach(project: Project, clusters: Cluster[]): Promise<Lesson[]> {
  // Routing loads the source parsers, and only a failure has a module.
  const hasFailure = clusters.some(({ kind }) => kind === 'failure');
  const route = hasFailure && (await import('./route.ts')).createRouter(project);
  return clusters.map((cluster) => {
    const module = route && cluster.kind === 'failure' ? route(cluster) : null;
    return { ...redactFields({ ...cluster, evidence: '' }), module, recurrences: 0, fresh: true, reminded: [] };
  });
}

/** DELEGATE: picks the ripe clusters that have no lesson and were never dropped, and makes room for their lessons. */
export function admit(home: string, memory: Memory, clusters: Cluster[], now: number): Cluster[] {
  const untaught = clusters.filter(({ id, ripe }) => ripe && !memory.lessons.some((lesson) => lesson.id === id));
  if (untaught.length === 0) return [];
  const kept = bestFirst([...memory.lessons, ...withoutDropped(home, memory, untaught)], now).slice(0, LESSONS_KEPT);
  memory.lessons = memory.lessons.filter((lesson) => kept.includes(lesson));
  return kept.filter((cluster) => untaught.includes(cluster));
}

/** The ids of the lessons whose status changed. */
export interface Verified {
  retired: string[];
  recurred: string[];
}

function revise(lesson: Lesson, cluster: Cluster): void {
  const { command, cwd, error, by, remedy, tests } = redactFields(cluster);
  if (cluster.lastAt > lesson.lastAt) {
    const count = Math.max(cluster.count, lesson.count + 1);
    Object.assign(lesson, {
      command,
      cwd,
      error,
      by,
      tests,
      count,
      lastAt: cluster.lastAt,
      attempts: [...cluster.attempts],
    });
  }
  if (remedy && (remedy.text !== lesson.remedy?.text || remedy.times > lesson.remedy.times)) lesson.remedy = remedy;
  lesson.gone = cluster.gone;
  lesson.changedAt = cluster.changedAt;
}

/** VERIFY: brings earlier lessons up to date. It goes by times, so the same rows may be read any number of times. */
export function verifyLessons(lessons: Lesson[], clusters: Map<string, Cluster>, now: number): Verified {
  const verified: Verified = { retired: [], recurred: [] };
  for (const lesson of lessons) {
    const cluster = clusters.get(lesson.id);
    if (!cluster || cluster.changedAt < lesson.changedAt) continue;
    const isNewer = cluster.lastAt > lesson.lastAt;
    if (!isNewer && cluster.gone === lesson.gone && cluster.remedy?.text === lesson.remedy?.text) continue;
    const wasActive = isActive(lesson, now);
    const cameBack = lesson.gone ? isNewer || !cluster.gone : isNewer && !isActive(lesson, cluster.lastAt);
    revise(lesson, cluster);
    if (cameBack) {
      Object.assign(lesson, { recurrences: lesson.recurrences + 1, fresh: true, reminded: [] });
      verified.recurred.push(lesson.id);
    }
    if (wasActive && !isActive(lesson, now)) verified.retired.push(lesson.id);
  }
  return verified;
}
