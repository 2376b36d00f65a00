import * as z from 'zod/mini';
import { treeSchema } from '../../git/tree.ts';
import { maybeText, number, text } from '../../project/formats/fields.ts';
import { readDerived, writeStored } from '../../project/formats/stored.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { runPath } from '../../run/store.ts';

const lastStopSchema = z.object({
  runId: text,
  decidedAt: number,
  /** The reason it was blocked with. */
  reason: maybeText,
  tree: z.nullable(treeSchema),
});

/** What the previous stop, or arming, saw. It is kept apart from the state because the tree can be large. */
export type LastStop = z.output<typeof lastStopSchema>;

export function readLastStop(project: Project, run: Run): LastStop | null {
  const last = readDerived(runPath(project, run.key, 'seen.json'), lastStopSchema);
  return last?.runId === run.id ? last : null;
}

export function writeLastStop(project: Project, run: Run, last: Omit<LastStop, 'runId' | 'decidedAt'>): void {
  writeStored(runPath(project, run.key, 'seen.json'), { runId: run.id, decidedAt: Date.now(), ...last });
}
