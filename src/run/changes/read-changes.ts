import path from 'node:path';
import { loadSnapshot, type Snapshot } from '../../git/snapshot.ts';
import { changedPaths, readTree, type Tree } from '../../git/tree.ts';
import { type Project, projectAt } from '../../project/paths.ts';
import { followCommits, readArrivals } from '../arrivals/follow-commits.ts';
import { listRuns } from '../list.ts';
import { isFinal, type Run, workRoot } from '../schema.ts';
import { changedByOthers } from './authorship.ts';

export interface Changes extends Required<Pick<Run, 'changed' | 'changedByOthers' | 'headAtStop'>> {
  snapshot: Snapshot;
}

/** What differs from the run's snapshot now, by path from the repository's top. Null when that cannot be read. */
export function readChanges(project: Project, run: Run, known?: Tree | null): Changes | null {
  const stored = loadSnapshot(project, run.snapshot);
  const tree = stored && (known ?? readTree(stored.tree.top, stored.tree));
  if (!stored || !tree) return null;
  const snapshot = followCommits(project, run, stored, tree);
  const changed = changedPaths(snapshot.tree, tree, run.outputs);
  const absolute = (file: string): string => path.join(tree.top, file);
  const arrivals = readArrivals(snapshot);
  const arrived = new Set(arrivals.files.map(absolute));
  // A person's pull writes a file too, but leaves nothing uncommitted in it.
  const countsFrom = (file: string): number => (arrived.has(file) ? arrivals.at : 0);
  const others = new Set(changedByOthers(project, run, changed.map(absolute), countsFrom));
  return {
    snapshot,
    changed,
    changedByOthers: changed.filter((file) => others.has(absolute(file))),
    headAtStop: tree.head,
  };
}

/** The files that runs armed after `own` in its working tree have changed, each with such a run. */
export function changedByLaterRuns(project: Project, own: Run): Map<string, Run> {
  const later = listRuns(project)
    .runs.map(({ run }) => run)
    .filter((run) => workRoot(run) === workRoot(own) && run.armedAt > own.armedAt && run.state !== 'pending');
  const filesOf = (run: Run): string[] =>
    (isFinal(run) ? null : readChanges(projectAt(run.root), run)?.changed) ?? run.changed;
  return new Map(later.flatMap((run) => filesOf(run).map((file) => [file, run] as const)));
}

/** What is uncommitted, and all else that differs from a run's snapshot, if there is one. Null without git. */
export function changedSinceArming(
  project: Project,
  snapshot: string | null,
  worktree?: string | null,
): string[] | null {
  const tree = readTree(worktree ?? project.root);
  const start = loadSnapshot(project, snapshot)?.tree;
  return tree && [...new Set([...Object.keys(tree.files), ...(start ? changedPaths(start, tree) : [])])];
}
