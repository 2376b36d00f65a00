import path from 'node:path';
import { amendSnapshot, recallSnapshot } from '../../git/snapshot.ts';
import { changedPaths, readTree } from '../../git/tree.ts';
import type { Project } from '../../project/paths.ts';
import { listRuns } from '../../run/list.ts';
import { isFinal } from '../../run/schema.ts';
import type { InstallPlan } from '../plan/install-plan.ts';

/**
 * Makes what `write` does to the plan's files part of what each unfinished run began with, so that it is neither
 * judged nor shipped as the agent's work. A file that had already changed during a run stays part of its change.
 */
export function writeOutsideRuns(project: Project, plan: InstallPlan, write: () => void): void {
  const snapshots = listRuns(project).runs.flatMap(({ project: home, run }) => {
    const id = home === project && !isFinal(run) && run.snapshot;
    const snapshot = id && recallSnapshot(project, id);
    const before = snapshot && readTree(snapshot.tree.top, snapshot.tree);
    return before ? { snapshot, before } : [];
  });
  write();
  for (const { snapshot, before } of snapshots) {
    const runsOwn = changedPaths(snapshot.tree, before);
    const after = readTree(before.top, before) ?? before;
    const isPlanned = (file: string): boolean =>
      plan.changes.has(path.relative(plan.root, path.join(before.top, file)).replaceAll(path.sep, '/'));
    amendSnapshot(project, snapshot, after, changedPaths(before, after, runsOwn).filter(isPlanned));
  }
}
