import type { Project } from '../../project/paths.ts';
import { listRuns } from '../list.ts';
import { isFinal, type Run } from '../schema.ts';
import { readChanges } from './read-changes.ts';

/** The files that runs armed after `own` in its working tree have changed, each with such a run. */
export function changedByLaterRuns(project: Project, own: Run): Map<string, Run> {
  const later = listRuns(project)
    .runs.map(({ run }) => run)
    .filter((run) => run.root === own.root && run.armedAt > own.armedAt && run.state !== 'pending');
  const filesOf = (run: Run): string[] => (isFinal(run) ? null : readChanges(project, run)?.changed) ?? run.changed;
  return new Map(later.flatMap((run) => filesOf(run).map((file) => [file, run] as const)));
}
