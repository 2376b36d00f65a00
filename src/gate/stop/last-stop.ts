import * as z from 'zod/mini';
import { treeSchema } from '../../git/tree.ts';
import { maybeText, number, text } from '../../project/formats/fields.ts';
import { defineFormat } from '../../project/formats/format.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { sidecar } from '../../run/sidecar.ts';

const lastStopSchema = z.object({
  runId: text,
  decidedAt: number,
  /** The reason it was blocked with. */
  reason: maybeText,
  tree: z.nullable(treeSchema),
});

/** What the previous stop, or arming, saw. */
export type LastStop = z.output<typeof lastStopSchema>;

const file = sidecar('seen.json', defineFormat(lastStopSchema));
export const readLastStop = file.read;

export function writeLastStop(project: Project, run: Run, last: Omit<LastStop, 'runId' | 'decidedAt'>): void {
  file.write(project, run, { runId: run.id, decidedAt: Date.now(), ...last });
}
