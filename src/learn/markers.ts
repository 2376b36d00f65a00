import fs from 'node:fs';
import { removeFile, touch } from '../store/files.ts';
import { isInstalled, type Project, statePath } from '../store/project.ts';
import { isOpen } from './follow-up.ts';
import type { Memory } from './memory.ts';
import { isActive } from './standing.ts';

// The launcher starts Node for a successful call only while `watch/` holds a file, and for a prompt only while `news/`
// does. Each hook that they start sets them afresh, so a stale marker costs one start.

function setMarker(project: Project, folder: 'watch' | 'news', wanted: boolean): void {
  const file = statePath(project, folder, 'lessons');
  if (fs.existsSync(file) === wanted) return;
  if (wanted) touch(file);
  else removeFile(file);
}

export function isWatching(project: Project): boolean {
  return fs.existsSync(statePath(project, 'watch', 'lessons'));
}

/** `memory` is null when learning is off. */
export function syncMarkers(project: Project, memory: Memory | null, now: number): void {
  const active = memory?.lessons.filter((lesson) => isActive(lesson, now)) ?? [];
  const following = memory?.followUps.some((followUp) => isOpen(followUp, now)) ?? false;
  setMarker(project, 'watch', following || active.some(({ kind, gone }) => kind === 'failure' && !gone));
  setMarker(
    project,
    'news',
    active.some(({ fresh }) => fresh),
  );
}

/** For a command: the hooks of a project whose bus lives elsewhere set their own markers. */
export function syncInstalledMarkers(project: Project, home: string, memory: Memory, now: number): void {
  if (home === project.dir && isInstalled(project)) syncMarkers(project, memory, now);
}
