import fs from 'node:fs';
import type { Project } from '../project/paths.ts';
import { unlessMissing } from '../system/files.ts';
import type { Run } from './schema.ts';
import { loadRun, RUN_FILES, runPath, syncLiveFiles, withRunLock, writeRun } from './store.ts';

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
