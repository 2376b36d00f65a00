import { diffstat } from '../git/diffstat.ts';
import { loadSnapshot } from '../git/snapshot.ts';
import { changedPaths, readTree, type Tree } from '../git/tree.ts';
import { describeError } from '../store/errors.ts';
import { writeAtomic } from '../store/files.ts';
import type { Project } from '../store/project.ts';
import { renderReport } from './report.ts';
import type { Run } from './schema.ts';
import { runPath, updateRun } from './store.ts';
import { readTicks } from './ticks.ts';

const DIFFSTAT_FILES = 30;

/** What the run has changed so far. A report is still due when that cannot be read. */
export function measureChanges(project: Project, run: Run, known?: Tree | null): Partial<Run> {
  try {
    const snapshot = run.snapshot ? loadSnapshot(project, run.snapshot) : null;
    const tree = snapshot && (known ?? readTree(snapshot.tree.top, snapshot.tree));
    if (!snapshot || !tree)
      return run.snapshot ? { notes: [...run.notes, 'The changed files could not be read.'] } : {};
    const changed = changedPaths(snapshot.tree, tree, run.outputs);
    return { changed, diffstat: diffstat(snapshot, changed.slice(0, DIFFSTAT_FILES)) };
  } catch (error) {
    return { notes: [...run.notes, `The changed files could not be read: ${describeError(error)}`] };
  }
}

export function writeReport(project: Project, run: Run): string {
  const report = renderReport(run, readTicks(project, run));
  writeAtomic(runPath(project, run.key, 'report.md'), report);
  return report;
}

/** Records what a run that has just stopped changed, and writes its report. */
export function conclude(project: Project, run: Run, tree?: Tree | null): Run {
  const changes = measureChanges(project, run, tree);
  const measured = updateRun(project, run, (current) => ({ ...current, ...changes }));
  if (measured) writeReport(project, measured);
  return measured ?? run;
}
