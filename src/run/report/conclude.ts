import { diffstat } from '../../git/diffstat.ts';
import type { Tree } from '../../git/tree.ts';
import type { Project } from '../../project/paths.ts';
import { describeError } from '../../system/errors.ts';
import { writeAtomic } from '../../system/files.ts';
import { readChanges } from '../changes/read-changes.ts';
import type { Run } from '../schema.ts';
import { reportPath, updateRun } from '../store.ts';
import { renderReport } from './report.ts';

const DIFFSTAT_FILES = 30;

/** What the run has changed so far. A report is still due when that cannot be read. */
export function measureChanges(project: Project, run: Run, known?: Tree | null): Partial<Run> {
  try {
    const changes = readChanges(project, run, known);
    if (!changes) return run.snapshot ? { notes: [...run.notes, 'The changed files could not be read.'] } : {};
    const { snapshot, ...measured } = changes;
    return { ...measured, diffstat: diffstat(snapshot, measured.changed, DIFFSTAT_FILES) };
  } catch (error) {
    return { notes: [...run.notes, `The changed files could not be read: ${describeError(error)}`] };
  }
}

export function writeReport(project: Project, run: Run): string {
  const report = renderReport(project, run);
  writeAtomic(reportPath(project, run), report);
  return report;
}

/** Records what a run that has just stopped changed, and writes its report. */
export function conclude(project: Project, run: Run, tree?: Tree | null): Run {
  const changes = measureChanges(project, run, tree);
  const measured = updateRun(project, run, (current) => ({ ...current, ...changes }));
  if (measured) writeReport(project, measured);
  return measured ?? run;
}
