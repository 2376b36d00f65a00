import { isAccepted } from '../../check/result.ts';
import { hasMoved, readTree, type Tree } from '../../git/tree.ts';
import type { Project } from '../../project/paths.ts';
import type { Author } from '../../review/ask/host.ts';
import type { Run } from '../../run/schema.ts';
import { readTicks } from '../../run/ticks.ts';
import { namesEveryEdit } from '../always-on/named-edits.ts';
import { closeBreaker, isOpen, readBreaker, recordFailure } from './breaker.ts';
import type { Observation } from './check-stop.ts';
import { isUnchanged } from './checked.ts';
import { type Evidence, limitReached } from './decide.ts';
import type { LastStop } from './last-stop.ts';
import { givesPromise } from './promise.ts';

async function missingClaim(project: Project, run: Run, message: string): Promise<Evidence | null> {
  const ticks = readTicks(project, run);
  if (ticks.includes(null)) {
    // A deleted task stays open, and needs its line back to be ticked.
    const { writeRunFile } = await import('../../run/run-file.ts');
    writeRunFile(project, run, ticks);
  }
  const openTasks = run.tasks.filter((_, index) => !ticks[index]);
  const promiseMissing = run.promise !== null && !givesPromise(message, run.promise);
  return openTasks.length > 0 || promiseMissing ? { kind: 'unclaimed', openTasks, promiseMissing } : null;
}

/** An open breaker still runs the check when files changed, when only a part of it failed, or when this stop would end the run. */
function breakerHolds(project: Project, run: Run, tree: Tree | null, moved: boolean): boolean {
  const now = Date.now();
  const breaker = readBreaker(project, run);
  if (!breaker || !isOpen(breaker, run, now) || !run.lastCheck) return false;
  if (isAccepted(run.lastCheck) || run.lastCheck.partial) return false;
  return !hasMoved(breaker.tree, tree, run.outputs) && !limitReached(run, now, moved);
}

/** What lets an always-on turn end without a block. */
async function withLeniency(project: Project, run: Run, message: string, seen: Observation): Promise<Evidence> {
  const { evidence, tree, outputs, learned } = seen;
  if (run.origin !== 'always' || evidence.kind !== 'checked') return evidence;
  if (isAccepted(evidence.check)) return { ...evidence, isDisclosed: namesEveryEdit(message, evidence) };
  const { excuseFor } = await import('../always-on/blame.ts');
  return { ...evidence, excuse: excuseFor(project, { ...run, ...learned, outputs }, evidence.check, tree) };
}

/** Gathers what `decide` needs, and no more: the check runs only for a claim that the breaker lets through. */
export async function observeStop(
  project: Project,
  run: Run,
  message: string,
  last: LastStop | null,
): Promise<Observation & { moved: boolean; breakerOpen: boolean }> {
  const unclaimed = await missingClaim(project, run, message);
  const tree = run.snapshot ? readTree(run.cwd, last?.tree) : null;
  const moved = hasMoved(last?.tree ?? null, tree, run.outputs);
  const without = (evidence: Evidence) => ({ evidence, tree, outputs: run.outputs, moved, breakerOpen: false });

  if (unclaimed) return without(unclaimed);
  if (!run.check) return without({ kind: 'no-check' });
  if (breakerHolds(project, run, tree, moved)) return without({ kind: 'breaker-open' });

  const { checkStop } = await import('./check-stop.ts');
  const seen = await checkStop(project, run, run.check, { tree, lastSeen: last?.tree ?? null, moved });
  let breakerOpen = false;
  if ('check' in seen.evidence) {
    const now = Date.now();
    if (isAccepted(seen.evidence.check)) closeBreaker(project, run);
    else breakerOpen = isOpen(recordFailure(project, run, seen.tree, now), run, now) && seen.tree !== null;
  }
  return { ...seen, evidence: await withLeniency(project, run, message, seen), moved, breakerOpen };
}

/** Only a pass that nothing else speaks against is worth a reviewer's time. */
export async function withReview(
  project: Project,
  run: Run,
  seen: Observation,
  author: Author | null,
): Promise<Evidence> {
  const { evidence } = seen;
  if (!run.review || evidence.kind !== 'checked' || !isAccepted(evidence.check)) return evidence;
  if (evidence.findings.length > 0 || isUnchanged({ ...run, ...seen.learned }, evidence)) return evidence;
  const { reviewPass } = await import('./review-pass.ts');
  const read = await reviewPass(project, run, evidence, seen, author);
  if (!run.waivedByAgent || read.kind !== 'checked' || !isAccepted(read.check)) return read;
  return (await import('./own-waiver.ts')).holdToOwnWaiver(project, { ...run, ...seen.learned }, read, seen);
}
