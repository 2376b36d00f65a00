import * as z from 'zod/mini';
import { type Tree, treeSchema } from '../../git/tree.ts';
import { number, text } from '../../project/formats/fields.ts';
import { defineFormat, writeStored } from '../../project/formats/stored.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { readSidecar, runPath } from '../../run/store.ts';
import { removeFile } from '../../system/files.ts';

// The breaker skips a check that keeps failing on the same files. It never passes one.

const breakerSchema = z.object({
  runId: text,
  /** In a row. */
  failures: number,
  failedAt: number,
  /** The files on which the check last failed. */
  tree: z.nullable(treeSchema),
});
const breakerFormat = defineFormat(breakerSchema);
export type Breaker = z.output<typeof breakerSchema>;

/** The breaker is closed while it has no file. */
export function readBreaker(project: Project, run: Run): Breaker | null {
  return readSidecar(runPath(project, run.key, 'breaker.json'), breakerFormat, run);
}

export function isOpen(breaker: Breaker | null, run: Run, now: number): boolean {
  if (!breaker || breaker.failures < run.breaker.threshold) return false;
  // A clock that went back must not hold it open.
  return now >= breaker.failedAt && now < breaker.failedAt + run.breaker.cooldownMs;
}

export function recordFailure(project: Project, run: Run, tree: Tree | null, now: number): Breaker {
  const breaker = { runId: run.id, failures: (readBreaker(project, run)?.failures ?? 0) + 1, failedAt: now, tree };
  writeStored(runPath(project, run.key, 'breaker.json'), breakerFormat, breaker);
  return breaker;
}

export function closeBreaker(project: Project, run: Run): void {
  removeFile(runPath(project, run.key, 'breaker.json'));
}
