import { isInstalled, type Project } from '../../project/paths.ts';
import { setNews, setWatch } from '../capture/marker-files.ts';
import { isActive } from './active.ts';
import { isOpen } from './follow-up.ts';
import type { Memory } from './memory.ts';

/** `memory` is null when learning is off. */
export function syncMarkers(project: Project, memory: Memory | null, now: number): void {
  const active = memory?.lessons.filter((lesson) => isActive(lesson, now)) ?? [];
  const following = memory?.followUps.some((followUp) => isOpen(followUp, now)) ?? false;
  const attempts = active.flatMap(({ kind, gone, attempts }) => (kind === 'failure' && !gone ? attempts : []));
  setWatch(project, following || attempts.length > 0 ? { at: now, attempts, following } : null);
  setNews(
    project,
    active.some(({ fresh }) => fresh),
  );
}

/** For a command: the hooks of a project whose bus lives elsewhere set their own markers. */
export function syncInstalledMarkers(project: Project, home: string, memory: Memory, now: number): void {
  if (home === project.dir && isInstalled(project)) syncMarkers(project, memory, now);
}
