import type { Format } from '../project/formats/format.ts';
import { readDerived, writeStored } from '../project/formats/stored.ts';
import type { Project } from '../project/paths.ts';
import { removeFile } from '../system/files.ts';
import type { Run } from './schema.ts';
import { type RUN_FILES, runPath } from './store.ts';

/** A file beside a run's state, for what is too large for it and can be done without. */
export function sidecar<Value extends { runId: string }>(file: (typeof RUN_FILES)[number], format: Format<Value>) {
  return {
    /** Null also when it cannot be read, or an earlier run of the session left it. */
    read(project: Project, run: Run): Value | null {
      const value = readDerived(runPath(project, run.key, file), format);
      return value?.runId === run.id ? value : null;
    },
    write: (project: Project, run: Run, value: Value): void =>
      writeStored(runPath(project, run.key, file), format, value),
    remove: (project: Project, run: Run): void => removeFile(runPath(project, run.key, file)),
  };
}
