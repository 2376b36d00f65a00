import path from 'node:path';
import { loadSnapshot, type Snapshot } from '../../git/snapshot.ts';
import { changedPaths, readTree, type Tree } from '../../git/tree.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../schema.ts';
import { changedByOthers } from './authorship.ts';

export interface Changes extends Required<Pick<Run, 'changed' | 'changedByOthers' | 'headAtStop'>> {
  snapshot: Snapshot;
}

/** What differs from the run's snapshot now, by path from the repository's top. Null when that cannot be read. */
export function readChanges(project: Project, run: Run, known?: Tree | null): Changes | null {
  const snapshot = run.snapshot ? loadSnapshot(project, run.snapshot) : null;
  const tree = snapshot && (known ?? readTree(snapshot.tree.top, snapshot.tree));
  if (!snapshot || !tree) return null;
  const changed = changedPaths(snapshot.tree, tree, run.outputs);
  const absolute = (file: string): string => path.join(tree.top, file);
  const others = new Set(changedByOthers(project, run, changed.map(absolute)));
  return {
    snapshot,
    changed,
    changedByOthers: changed.filter((file) => others.has(absolute(file))),
    headAtStop: tree.head,
  };
}
