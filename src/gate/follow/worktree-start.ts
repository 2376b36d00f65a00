import fs from 'node:fs';
import path from 'node:path';
import { tryGit } from '../../git/git.ts';
import { headsOf, loadLandmarks, storeLandmarks } from '../../git/landmarks.ts';
import { recallSnapshot, type Snapshot, takeSnapshot } from '../../git/snapshot.ts';
import { readTree, type Tree } from '../../git/tree.ts';
import { keepingDate } from '../../git/vault.ts';
import { wasAddedSince } from '../../git/worktrees.ts';
import { gitDir, type Project, statePath } from '../../project/paths.ts';
import { changeTime } from '../../run/changes/call-log.ts';
import type { Run } from '../../run/schema.ts';
import { VISIT_SNAPSHOT, visitSnapshot, visitsPath } from '../../run/visits.ts';
import { pruneDir, readText } from '../../system/files.ts';

// What a worktree held before the session worked in it: that is what its tests are held to.

const SNAPSHOTS_KEPT = 30;

type Armed = Pick<Run, 'id' | 'armedAt'>;

/** When a file last changed. A deleted one leaves its time on the nearest folder. */
export function changedAt(file: string): number {
  return changeTime(file) || (file === path.dirname(file) ? 0 : changedAt(path.dirname(file)));
}

/** A new worktree is held to the last commit of its start that is older than the run. */
function startOfNew(top: string, tips: string[]): Tree {
  const madeFrom = readText(path.join(gitDir(top), 'logs/HEAD'))?.split(' ', 2)[1] ?? 'HEAD';
  const input = [madeFrom, ...tips.map((tip) => `^${tip}`)].join('\n');
  const [oldestNew] = tryGit(top, ['rev-list', '--first-parent', '--reverse', '--ignore-missing', '--stdin'], {
    input,
  }).stdout.split('\n');
  const { ok, stdout } = tryGit(top, ['rev-parse', '--verify', '-q', oldestNew ? `${oldestNew}^` : madeFrom]);
  return { top, head: ok ? stdout.trim() : null, files: {} };
}

/** Where no hook ran before the first change, only a file's time says that it is older than the run. */
function startOfOld(top: string, armedAt: number, isUntouched: boolean): Tree | null {
  const tree = readTree(top);
  if (!tree || isUntouched) return tree;
  const older = Object.entries(tree.files).filter(([file]) => changedAt(path.join(top, file)) <= armedAt);
  return { ...tree, files: Object.fromEntries(older) };
}

function store(project: Project, { id }: Armed, tree: Tree | null): Snapshot | null {
  if (!tree) return null;
  const snapshot = takeSnapshot(project, visitSnapshot(id, tree.top), tree);
  const isNeeded = (name: string): boolean =>
    !name.startsWith(VISIT_SNAPSHOT) || fs.existsSync(visitsPath(project, name.split('-')[1] ?? ''));
  pruneDir(statePath(project, 'snapshots'), SNAPSHOTS_KEPT, isNeeded);
  return snapshot;
}

/** At a tool call. A worktree that was added during the run needs no copies: its start is a commit. */
export function keepStart(project: Project, run: Armed, top: string, isUntouched: boolean): void {
  if (!wasAddedSince(top, run.armedAt)) store(project, run, startOfOld(top, run.armedAt, isUntouched));
}

/** The run's snapshot of `top`, which is taken now if there is none. `armed` is that of its first worktree. */
export function snapshotOf(project: Project, run: Armed, top: string, armed: Snapshot): Snapshot | null {
  const { takenAt, tips } = loadLandmarks(armed) ?? { takenAt: run.armedAt, tips: headsOf(armed.tree) };
  const readStart = (): Tree | null =>
    wasAddedSince(top, run.armedAt) ? startOfNew(top, tips) : startOfOld(top, run.armedAt, false);
  const snapshot = recallSnapshot(project, visitSnapshot(run.id, top)) ?? store(project, run, readStart());
  const own = snapshot && loadLandmarks(snapshot);
  // Branches that are read after arming hold the session's own commits, which would pass for other people's.
  if (own && own.takenAt !== takenAt) keepingDate(snapshot, () => storeLandmarks(snapshot, { ...own, takenAt, tips }));
  return snapshot;
}
