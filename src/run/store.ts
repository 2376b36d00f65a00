import fs from 'node:fs';
import path from 'node:path';
import { DamagedFile, type Format, readDerived, readStored, writeStored } from '../project/formats/stored.ts';
import { type Project, projectAt, statePath } from '../project/paths.ts';
import { removeFile, unlessMissing } from '../system/files.ts';
import { withLockSync } from '../system/lock.ts';
import { livePath } from './live.ts';
import { isFinal, isGated, type Run, runFormat } from './schema.ts';

export { turnPath } from './live.ts';

export const RUN_FILES = ['md', 'breaker.json', 'seen.json', 'question.json', 'report.md', 'state.json'] as const;

export function runPath(
  project: Project,
  key: string,
  file: (typeof RUN_FILES)[number] | 'lock' | 'stop.lock',
): string {
  return statePath(project, 'runs', `${key}.${file}`);
}

export function archiveDir(project: Project): string {
  return statePath(project, 'runs', 'archive');
}

export function archivedPath(project: Project, { id }: Run, file: 'state.json' | 'report.md'): string {
  return path.join(archiveDir(project), `${id}.${file}`);
}

/** Whether a later run of its session has taken its place. */
export function isArchived(project: Project, run: Run): boolean {
  return fs.existsSync(archivedPath(project, run, 'state.json'));
}

export function reportPath(project: Project, run: Run): string {
  return isArchived(project, run) ? archivedPath(project, run, 'report.md') : runPath(project, run.key, 'report.md');
}

export function loadRun(project: Project, key: string): Run | null {
  return readStored(runPath(project, key, 'state.json'), runFormat);
}

/** For a caller that only looks on: null also when the file cannot be read. */
export function peekRun(project: Project, key: string): Run | null {
  return readDerived(runPath(project, key, 'state.json'), runFormat);
}

/** A file kept beside the run's state. Null also when it cannot be read, or an earlier run of the session left it. */
export function readSidecar<Value extends { runId: string }>(
  file: string,
  format: Format<Value>,
  run: Run,
): Value | null {
  const value = readDerived(file, format);
  return value?.runId === run.id ? value : null;
}

export function syncLiveFiles(project: Project, run: Run): void {
  const isLive = !run.dormant && (isGated(run) || run.state === 'pending');
  const sync = (home: Project): void =>
    isLive ? writeStored(livePath(home, run.key), runFormat, run) : removeFile(livePath(home, run.key));
  sync(project);
  for (const link of run.links.map(projectAt)) {
    try {
      if (link.root !== project.root && fs.existsSync(link.dir)) sync(link);
    } catch {
      // A sandboxed agent cannot write to another worktree, and then its hooks do not fire there either.
    }
  }
}

/** The caller holds the run's lock. */
export function writeRun(project: Project, run: Run): void {
  writeStored(runPath(project, run.key, 'state.json'), runFormat, run);
  syncLiveFiles(project, run);
}

export function withRunLock<T>(project: Project, key: string, work: () => T): T {
  return withLockSync(runPath(project, key, 'lock'), work);
}

/** A run in the archive can be approved or get a note, but never goes on. */
function updateArchived(project: Project, run: Run, change: (current: Run) => Run): Run | null {
  const file = archivedPath(project, run, 'state.json');
  const current = isFinal(run) ? readStored(file, runFormat) : null;
  const next = current && change(current);
  if (!next || !isFinal(next)) return null;
  writeStored(file, runFormat, next);
  return next;
}

/**
 * Applies `change` to the run as it is stored now, so that a cancel from another process is never overwritten.
 * Null when another run has taken the place of one that was still going.
 */
export function updateRun(project: Project, run: Run, change: (current: Run) => Run): Run | null {
  return withRunLock(project, run.key, () => {
    const current = loadRun(project, run.key);
    if (current?.id !== run.id) return updateArchived(project, run, change);
    const next = change(current);
    if (next !== current) writeRun(project, next);
    return next;
  });
}

/** A process killed while it ended a run leaves its live file behind, which would start Node at every hook. */
export function dropStaleLiveFiles(here: Project, home: Project, key: string): void {
  if (!fs.existsSync(livePath(here, key))) return;
  withRunLock(home, key, () => {
    const run = loadRun(home, key);
    if (run) syncLiveFiles(home, { ...run, links: [...run.links, here.root] });
  });
}

export interface PlacedRun {
  project: Project;
  run: Run;
}

/** A session's run, for a hook that fired in `project`. It may have been armed in another worktree. */
export function locateRun(project: Project, session: string): PlacedRun | null {
  const own = loadRun(project, session);
  if (own && isGated(own)) return { project, run: own };
  const live = livePath(project, session);
  if (!fs.existsSync(live)) return own && { project, run: own };
  const copy = readDerived(live, runFormat);
  const home = copy ? projectAt(copy.root) : project;
  const run = home.root === project.root ? own : loadRun(home, session);
  if (run) return { project: home, run };
  if (!fs.existsSync(home.root)) throw new DamagedFile(`the run's directory ${home.root} is gone.`);
  throw new DamagedFile(`${path.relative(project.root, runPath(home, session, 'state.json'))} is missing.`);
}

/** Puts a damaged or missing state file back from its live copy. Null when there is nothing to restore from. */
export function recoverRun(project: Project, session: string): PlacedRun | null {
  const copy = readDerived(livePath(project, session), runFormat);
  if (!copy) return null;
  const home = fs.existsSync(projectAt(copy.root).dir) ? projectAt(copy.root) : project;
  const run = { ...copy, root: home.root };
  withRunLock(home, session, () => writeRun(home, run));
  return { project: home, run };
}

/** Hands a run and its files to `session`. Null when it is no longer in the state given, or that session has a run. */
export function moveRun(project: Project, run: Run, session: string, fields: Partial<Run> = {}): Run | null {
  return withRunLock(project, run.key, () => {
    const current = loadRun(project, run.key);
    if (current?.id !== run.id || current.state !== run.state || loadRun(project, session)) return null;
    const moved = { ...current, ...fields, key: session, session };
    for (const file of RUN_FILES) {
      unlessMissing(() => fs.renameSync(runPath(project, run.key, file), runPath(project, session, file)));
    }
    writeRun(project, moved);
    syncLiveFiles(project, { ...current, dormant: true });
    return moved;
  });
}
