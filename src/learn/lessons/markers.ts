import { parseJson } from '../../project/formats/stored.ts';
import { isInstalled, type Project, statePath } from '../../project/paths.ts';
import { listDir, readText, removeFile, touch, writeAtomic } from '../../system/files.ts';
import { isActive, isOpen } from './active.ts';
import type { Memory } from './memory.ts';

// The launcher starts Node for a successful call only while `watch/` holds a file, and for a prompt only while `news/`
// does. Each hook started that way rewrites the markers, so a stale one is soon removed.

/** What the memory waits for, so that most successes need not load it. */
export interface Watch {
  at: number;
  /** The calls whose success would retire a lesson. */
  attempts: number[];
  /** A recent failure waits for what worked afterwards. */
  following: boolean;
}

const watchFile = (project: Project): string => statePath(project, 'watch', 'lessons');

/** Null when nothing is watched. A damaged marker reads as a stale one. */
export function readWatch(project: Project): Watch | null {
  const text = readText(watchFile(project));
  return text === null ? null : { at: 0, attempts: [], following: false, ...(parseJson(text) as object) };
}

export function hasNews(project: Project): boolean {
  return listDir(statePath(project, 'news')).length > 0;
}

/** `memory` is null when learning is off. */
export function syncMarkers(project: Project, memory: Memory | null, now: number): void {
  const active = memory?.lessons.filter((lesson) => isActive(lesson, now)) ?? [];
  const following = memory?.followUps.some((followUp) => isOpen(followUp, now)) ?? false;
  const attempts = active.flatMap(({ kind, gone, attempts }) => (kind === 'failure' && !gone ? attempts : []));
  const watch: Watch = { at: now, attempts, following };
  if (following || attempts.length > 0) writeAtomic(watchFile(project), JSON.stringify(watch));
  else removeFile(watchFile(project));
  const news = statePath(project, 'news', 'lessons');
  if (active.some(({ fresh }) => fresh)) touch(news);
  else removeFile(news);
}

/** For commands. Where the bus is kept outside the project, only the project's hooks set the markers. */
export function syncInstalledMarkers(project: Project, home: string, memory: Memory, now: number): void {
  if (home === project.dir && isInstalled(project)) syncMarkers(project, memory, now);
}
