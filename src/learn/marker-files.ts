import fs from 'node:fs';
import { listDir, removeFile, touch } from '../store/files.ts';
import { type Project, statePath } from '../store/project.ts';

// The launcher starts Node for a successful call only while `watch/` holds a file, and for a prompt only while `news/`
// does. Each hook that they start sets them afresh, so a stale marker costs one start.

export function setMarker(project: Project, folder: 'watch' | 'news', wanted: boolean): void {
  const file = statePath(project, folder, 'lessons');
  if (fs.existsSync(file) === wanted) return;
  if (wanted) touch(file);
  else removeFile(file);
}

export function isWatching(project: Project): boolean {
  return fs.existsSync(statePath(project, 'watch', 'lessons'));
}

export function hasNews(project: Project): boolean {
  return listDir(statePath(project, 'news')).length > 0;
}
