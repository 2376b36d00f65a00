import fs from 'node:fs';
import path from 'node:path';
import { snapshotDir } from '../git/snapshot.ts';
import { siblingProjects } from '../git/worktrees.ts';
import { readStored } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { describeError } from '../system/errors.ts';
import { listDir, pruneDir, removeFile, unlessMissing } from '../system/files.ts';
import { callLogPath } from './changes/call-log.ts';
import { type Run, runFormat } from './schema.ts';
import { archiveDir, archivedPath, type PlacedRun, RUN_FILES, runPath, syncLiveFiles, writeRun } from './store.ts';

export const STATE_SUFFIX = '.state.json';
const ARCHIVED_RUNS_KEPT = 1000;

export interface ListedRun extends PlacedRun {
  /** A later run of its session has taken its place. */
  archived: boolean;
}

/** Moves a finished run aside, so that nothing of it counts for the next. The caller holds the run's lock. */
export function archiveRun(project: Project, run: Run): void {
  fs.mkdirSync(archiveDir(project), { recursive: true });
  for (const file of RUN_FILES) {
    const from = runPath(project, run.key, file);
    const isHistory = file === 'state.json' || file === 'report.md';
    unlessMissing(() => (isHistory ? fs.renameSync(from, archivedPath(project, run, file)) : fs.unlinkSync(from)));
  }
  removeFile(callLogPath(project, run.id));
  pruneDir(archiveDir(project), ARCHIVED_RUNS_KEPT * 2);
}

/** Gives an archived run its place back, in the state given. The caller holds the run's lock. */
export function unarchiveRun(project: Project, run: Run): void {
  writeRun(project, run);
  unlessMissing(() => fs.renameSync(archivedPath(project, run, 'report.md'), runPath(project, run.key, 'report.md')));
  removeFile(archivedPath(project, run, 'state.json'));
}

/** Leaves nothing of a run that never began. */
export function eraseRun(project: Project, run: Run): void {
  syncLiveFiles(project, { ...run, dormant: true });
  for (const file of RUN_FILES) removeFile(runPath(project, run.key, file));
  removeFile(callLogPath(project, run.id));
  if (run.snapshot) fs.rmSync(snapshotDir(project, run.snapshot), { recursive: true, force: true });
}

/** The runs of a project in all its worktrees, newest first, and a message for each file that cannot be read. */
export function listRuns(project: Project): { runs: ListedRun[]; problems: string[] } {
  const runs: ListedRun[] = [];
  const problems: string[] = [];
  for (const home of [project, ...siblingProjects(project)]) {
    for (const archived of [false, true]) {
      const dir = archived ? archiveDir(home) : statePath(home, 'runs');
      for (const name of listDir(dir).filter((entry) => entry.endsWith(STATE_SUFFIX))) {
        try {
          const run = readStored(path.join(dir, name), runFormat);
          if (run) runs.push({ project: home, run, archived });
        } catch (error) {
          problems.push(describeError(error));
        }
      }
    }
  }
  return { runs: runs.sort((a, b) => b.run.armedAt - a.run.armedAt), problems };
}
