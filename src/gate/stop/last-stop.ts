import * as z from 'zod/mini';
import { treeSchema } from '../../git/tree.ts';
import { maybeText, number, text } from '../../project/formats/fields.ts';
import { defineFormat, writeStored } from '../../project/formats/stored.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { readSidecar, runPath } from '../../run/store.ts';

const lastStopSchema = z.object({
  runId: text,
  decidedAt: number,
  /** The reason it was blocked with. */
  reason: maybeText,
  tree: z.nullable(treeSchema),
});
const lastStopFormat = defineFormat(lastStopSchema);

/** What the previous stop, or arming, saw. */
export type LastStop = z.output<typeof lastStopSchema>;

export function readLastStop(project: Project, run: Run): LastStop | null {
  return readSidecar(runPath(project, run.key, 'seen.json'), lastStopFormat, run);
}

export function writeLastStop(project: Project, run: Run, last: Omit<LastStop, 'runId' | 'decidedAt'>): void {
  const value = { runId: run.id, decidedAt: Date.now(), ...last };
  writeStored(runPath(project, run.key, 'seen.json'), lastStopFormat, value);
}
