import { nameTests, type StoredCheck } from '../../check/result.ts';
import { loadReport } from '../../check/saved-report.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { loadLandmarks } from '../../git/landmarks.ts';
import { recallSnapshot, type Snapshot } from '../../git/snapshot.ts';
import { changedPaths, type Tree } from '../../git/tree.ts';
import type { Project } from '../../project/paths.ts';
import { followCommits, readArrivals } from '../../run/arrivals/follow-commits.ts';
import { loggingCheck } from '../../run/changes/call-log.ts';
import { quoteTests } from '../../run/report/test-notes.ts';
import { plural } from '../../run/report/wording.ts';
import type { Run } from '../../run/schema.ts';
import { updateRun } from '../../run/store.ts';
import { beyond, failuresOf } from '../../runners/results/test-report.ts';
import { recordCheck, runOrReuse } from '../audited-check.ts';
import type { Retake } from './retake-baseline.ts';

async function newBaseline(retake: Retake, oldHead: string | null, tree: Tree): Promise<StoredCheck | null> {
  const { project, run, spec, snapshot, signal } = retake;
  const { baselineInCopy, surveyWith } = await import('./retake-baseline.ts');
  if (changedPaths(snapshot.tree, tree, run.outputs).length === 0) {
    const request = { project, run, check: spec, trigger: 'baseline', signal } as const;
    const options = { needsEveryTest: run.allowKnownFailures };
    const survey = () => surveyWith(retake, (tests) => runOrReuse({ ...request, tests }, options));
    return recordCheck(request, await loggingCheck(project, run.id, survey));
  }
  // Where no copy can be made, the run is judged as if it had been armed with no baseline.
  return run.baseline && baselineInCopy(retake, run.baseline, oldHead, readArrivals(snapshot).files).catch(() => null);
}

/** The run, with its snapshot and its baseline moved past the commits that other people have added. */
export async function withArrivals(
  project: Project,
  run: Run,
  spec: CheckSpec,
  tree: Tree | null,
  signal?: AbortSignal,
): Promise<Run> {
  const stored = tree && recallSnapshot(project, run.snapshot);
  if (!tree || !stored) return run;
  const snapshot = followCommits(project, run, stored, tree);
  const { head } = snapshot.tree;
  const { origin = head } = loadLandmarks(snapshot) ?? {};
  const oldHead = run.baselineHead ?? origin;
  if (head === oldHead || !run.baseline) return run;
  const failures = failuresOf(loadReport(project, run.baseline)).filter(({ name }) => name !== '');
  const baseline = await newBaseline({ project, run, spec, snapshot, signal }, oldHead, tree);
  if (signal?.aborted) return run;
  const report = loadReport(project, baseline);
  const retired = report?.isComplete ? nameTests(beyond(failures, report.tests)) : [];
  const learned = { baseline, baselineHead: head, retiredFailures: [...run.retiredFailures, ...retired] };
  // Stored at once, so that it is not taken again, whatever becomes of this stop.
  updateRun(project, run, (current) => ({ ...current, ...learned }));
  return { ...run, ...learned };
}

export function arrivalNotes({ retiredFailures }: Run, snapshot: Snapshot): string[] {
  const { files } = readArrivals(snapshot);
  if (files.length === 0) return [];
  const retired =
    retiredFailures.length > 0 ? ` They removed what failed at the start: ${quoteTests(retiredFailures)}.` : '';
  return [`Other people's commits changed ${plural(files.length, 'file')}, not counted as the agent's work.${retired}`];
}
