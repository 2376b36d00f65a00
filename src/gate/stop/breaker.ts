import * as z from 'zod/mini';
import { type Tree, treeSchema } from '../../git/tree.ts';
import { number, text } from '../../project/formats/fields.ts';
import { readDerived, writeStored } from '../../project/formats/stored.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { runPath } from '../../run/store.ts';
import { removeFile } from '../../system/files.ts';

// The P19 breaker ("no unbounded loops"). It can only spare a check that would fail again; it never passes one.

const breakerSchema = z.object({
  runId: text,
  /** In a row. */
  failures: number,
  failedAt: number,
  /** The files on which the check last failed. */
  tree: z.nullable(treeSchema),
});
export type Breaker = z.output<typeof breakerSchema>;

/** Null means closed, and so does a sidecar that cannot be read or belongs to another run. */
export function readBreaker(project: Project, run: Run): Breaker | null {
  const breaker = readDerived(runPath(project, run.key, 'breaker.json'), breakerSchema);
  return breaker?.runId === run.id ? breaker : null;
}

export function isOpen(breaker: Breaker | null, run: Run, now: number): boolean {
  if (!breaker || breaker.failures < run.breaker.threshold) return false;
  // A clock that went back must not hold it open.
  return now >= breaker.failedAt && now < breaker.failedAt + run.breaker.cooldownMs;
}

export function recordFailure(project: Project, run: Run, tree: Tree | null, now: number): Breaker {
  const breaker = { runId: run.id, failures: (readBreaker(project, run)?.failures ?? 0) + 1, failedAt: now, tree };
  writeStored(runPath(project, run.key, 'breaker.json'), breaker);
  return breaker;
}

export function closeBreaker(project: Project, run: Run): void {
  removeFile(runPath(project, run.key, 'breaker.json'));
}
