import { STOP_TIME_MS, withDeadline } from '../../check/deadline.ts';
import type { StoredCheck } from '../../check/result.ts';
import { findFork } from '../../git/merge-base.ts';
import { headOf, openRepository, shortId } from '../../git/repository.ts';
import { snapshotCommit } from '../../git/snapshot.ts';
import { type Project, projectAt } from '../../project/paths.ts';
import type { Author } from '../../review/ask/host.ts';
import { measureChanges } from '../../run/report/conclude.ts';
import { renderReport } from '../../run/report/report.ts';
import { type RunSummary, runSummary } from '../../run/report/summary.ts';
import type { Run } from '../../run/schema.ts';
import { writeRun } from '../../run/store.ts';
import { isInside } from '../../system/files.ts';
import { withScratch } from '../../system/scratch.ts';
import { decide } from '../stop/decide.ts';
import { observeStop, withReview } from '../stop/observe.ts';
import { type BaseRequest, pinBaseRun, readBase } from './pin-base.ts';

export interface BaseVerdict {
  row: RunSummary & { base: string };
  report: string;
}

/** Its log and results go with the scratch folder. */
function withoutFiles(check: StoredCheck | null): StoredCheck | null {
  return check && { ...check, logPath: null, reportName: null };
}

async function stopOnce(project: Project, run: Run, author: Author | null): Promise<Run> {
  writeRun(project, run);
  const seen = await observeStop(project, run, '', null);
  const evidence = await withReview(project, run, seen, author);
  const reviews = evidence.kind === 'checked' && evidence.review?.change ? [evidence.review] : [];
  const learned = { ...run, ...seen.learned, outputs: seen.outputs, reviews };
  const ended = decide(learned, { now: Date.now(), moved: seen.moved, evidence }).run;
  return { ...ended, ...measureChanges(project, ended, seen.tree) };
}

/**
 * Judges the working tree against its merge base with a ref. That is one stop of a run that began at the merge base,
 * and whose state lies in a temporary folder.
 */
export async function verifyBase(here: Project, request: BaseRequest, author: Author | null): Promise<BaseVerdict> {
  const repository = openRepository(request.cwd);
  const { top } = repository;
  headOf(repository);
  const base = readBase(top, findFork(top, request.ref), isInside(top, here.root) ? here : projectAt(top), request);
  return withScratch(async (scratch) => {
    const project = { root: base.root, dir: projectAt(scratch).dir };
    const pinned = pinBaseRun(project, base, request);
    const snapshot = `base-${pinned.id}`;
    snapshotCommit(project, snapshot, top, base.base);
    const ended = await withDeadline(STOP_TIME_MS, () => stopOnce(project, { ...pinned, snapshot }, author));
    const compared = `Compared with ${shortId(base.base)}, the merge base with ${request.ref}.`;
    const run = {
      ...ended,
      baseline: withoutFiles(ended.baseline),
      lastCheck: withoutFiles(ended.lastCheck),
      notes: [compared, ...base.notes, ...ended.notes],
    };
    return {
      row: { ...runSummary({ project, run }), report: null, base: base.base },
      report: renderReport(project, run),
    };
  });
}
