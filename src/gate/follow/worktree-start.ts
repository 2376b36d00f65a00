import fs from 'node:fs';
import path from 'node:path';
import { tryGit } from '../../git/git.ts';
import { recallSnapshot, takeSnapshot } from '../../git/snapshot.ts';
import { readTree, type Tree } from '../../git/tree.ts';
import { wasAddedSince } from '../../git/worktrees.ts';
import { gitDir, type Project, statePath } from '../../project/paths.ts';
import { changeTime } from '../../run/changes/call-log.ts';
import type { Run } from '../../run/schema.ts';
import { VISIT_SNAPSHOT, visitSnapshot, visitsPath } from '../../run/visits.ts';
import { SECOND } from '../../system/duration.ts';
import { pruneDir, readText } from '../../system/files.ts';

// What a worktree held before the session worked in it: that is what its tests are held to.

const SNAPSHOTS_KEPT = 30;

type Armed = Pick<Run, 'id' | 'armedAt'>;

/** When a file last changed. A deleted one leaves its time on the nearest folder. */
export function changedAt(file: string): number {
  return changeTime(file) || (file === path.dirname(file) ? 0 : changedAt(path.dirname(file)));
}

/** A new worktree is held to the commit that it was made from, less what was committed locally during the run. */
function startOfNew(top: string, armedAt: number, armedHead: string | null | undefined): Tree | null {
  const madeFrom = readText(path.join(gitDir(top), 'logs/HEAD'))?.split(' ', 2)[1] ?? 'HEAD';
  const since = `--max-age=${Math.floor(armedAt / SECOND)}`;
  const older = ['--not', '--remotes', ...(armedHead ? [armedHead] : [])];
  const oldest = tryGit(top, ['rev-list', '--first-parent', '--reverse', since, madeFrom, ...older]).stdout.split(
    '\n',
  )[0];
  const { ok, stdout } = tryGit(top, ['rev-parse', '--verify', '-q', oldest ? `${oldest}^` : madeFrom]);
  return ok ? { top, head: stdout.trim(), files: {} } : null;
}

/** Where no hook ran before the first change, only a file's time says that it is older than the run. */
function startOfOld(top: string, armedAt: number, isUntouched: boolean): Tree | null {
  const tree = readTree(top);
  if (!tree || isUntouched) return tree;
  const older = Object.entries(tree.files).filter(([file]) => changedAt(path.join(top, file)) <= armedAt);
  return { ...tree, files: Object.fromEntries(older) };
}

function store(project: Project, { id }: Armed, tree: Tree | null): Tree | null {
  if (!tree) return null;
  takeSnapshot(project, visitSnapshot(id, tree.top), tree);
  const isNeeded = (name: string): boolean =>
    !name.startsWith(VISIT_SNAPSHOT) || fs.existsSync(visitsPath(project, name.split('-')[1] ?? ''));
  pruneDir(statePath(project, 'snapshots'), SNAPSHOTS_KEPT, isNeeded);
  return tree;
}

/** At a tool call. A worktree that was added during the run needs no copies: its start is a commit. */
export function keepStart(project: Project, run: Armed, top: string, isUntouched: boolean): void {
  if (!wasAddedSince(top, run.armedAt)) store(project, run, startOfOld(top, run.armedAt, isUntouched));
}

/** The files that the run's snapshot of `top` holds. It is taken now if there is none. */
export function startOf(project: Project, run: Armed, top: string, armedHead: string | null): Tree | null {
  const kept = recallSnapshot(project, visitSnapshot(run.id, top))?.tree;
  if (kept) return kept;
  const isNew = wasAddedSince(top, run.armedAt);
  return store(project, run, isNew ? startOfNew(top, run.armedAt, armedHead) : startOfOld(top, run.armedAt, false));
}
