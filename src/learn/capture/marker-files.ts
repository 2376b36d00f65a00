import fs from 'node:fs';
import { parseJson } from '../../project/formats/stored.ts';
import { type Project, statePath } from '../../project/paths.ts';
import { MINUTE } from '../../system/duration.ts';
import { listDir, readText, removeFile, touch, writeAtomic } from '../../system/files.ts';
import { stepsOf } from '../cluster/command.ts';
import { attemptOf } from './attempt.ts';

// The launcher starts Node for a successful call only while `watch/` holds a file, and for a prompt only while `news/`
// does. The hooks that they start set them afresh, so a marker does not linger.

const STALE_MS = MINUTE;

/** What the memory waits for, so that most successes need not load it. */
export interface Watch {
  at: number;
  /** The calls whose success would retire a lesson. */
  attempts: number[];
  /** A recent failure waits for what worked afterwards. */
  following: boolean;
}

const watchFile = (project: Project): string => statePath(project, 'watch', 'lessons');

export function setWatch(project: Project, watch: Watch | null): void {
  if (watch) writeAtomic(watchFile(project), JSON.stringify(watch));
  else if (fs.existsSync(watchFile(project))) removeFile(watchFile(project));
}

/** Null when nothing is watched. A damaged marker reads as a stale one. */
export function readWatch(project: Project): Watch | null {
  if (!fs.existsSync(watchFile(project))) return null;
  return { at: 0, attempts: [], following: false, ...(parseJson(readText(watchFile(project)) ?? '') as object) };
}

/** Whether a success must be learned from now. Any other waits on the bus for a later hook. */
export function isAwaited(watch: Watch, call: { tool: string; args: string; cwd?: string }, root: string): boolean {
  if (Math.abs(Date.now() - watch.at) > STALE_MS) return true;
  if (call.cwd === undefined) return watch.attempts.includes(attemptOf(call, undefined, root));
  return stepsOf(call.args).some(
    (step) => (watch.following && step.kind === 'run') || watch.attempts.includes(attemptOf(call, step, root)),
  );
}

export function setNews(project: Project, wanted: boolean): void {
  const file = statePath(project, 'news', 'lessons');
  if (wanted) touch(file);
  else if (fs.existsSync(file)) removeFile(file);
}

export function hasNews(project: Project): boolean {
  return listDir(statePath(project, 'news')).length > 0;
}
