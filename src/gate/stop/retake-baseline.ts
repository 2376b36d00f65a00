import { inCopy } from '../../check/copy/copy-site.ts';
import { type CheckResult, type StoredCheck, toStoredCheck } from '../../check/result.ts';
import { loadReport, saveReport } from '../../check/saved-report.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { readOriginal, type Snapshot } from '../../git/snapshot.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import {
  beyond,
  countsOf,
  failuresOf,
  type TestReport,
  type TestRequest,
  type TestResult,
  testKey,
} from '../../runners/results/test-report.ts';
import { surveyFailures } from '../arm/survey-failures.ts';

export interface Retake {
  project: Project;
  run: Run;
  spec: CheckSpec;
  snapshot: Snapshot;
  signal?: AbortSignal;
}

/** Runs the check as arming does. */
export async function surveyWith(
  { run, spec, snapshot }: Retake,
  start: (tests?: TestRequest) => Promise<CheckResult>,
): Promise<CheckResult> {
  if (!run.allowKnownFailures) return start();
  return surveyFailures(await start({ tolerated: [] }), spec, snapshot.tree.top, start);
}

async function runAt(retake: Retake, commit: string | null): Promise<CheckResult> {
  const { run, spec, snapshot, signal } = retake;
  const { top, files } = snapshot.tree;
  // A file too large for the snapshot has no copy.
  const original = (file: string) => readOriginal(snapshot, file) ?? (files[file]?.id ? 'live' : null);
  const overlay = new Map(Object.keys(files).map((file) => [file, original(file)] as const));
  return inCopy({ top, checks: [spec] }, { commit, overlay }, 'everything', async (site) => {
    const result = await surveyWith(retake, (tests) => site.run(spec, { retries: run.retries, tests, signal }));
    return { ...result, digest: site.restorePaths(result.digest) };
  });
}

/** A copy may run tests that the live tree does not, and fail others for what it lacks. */
function asIfLive(copy: TestReport, old: TestReport | null, arrived: string[], artefacts: TestResult[]): TestReport {
  const [known, spoilt] = [new Map(old?.tests.map((test) => [testKey(test), test])), new Set(artefacts.map(testKey))];
  const files = new Set(arrived);
  const tests = copy.tests.flatMap((test) => {
    const before = known.get(testKey(test));
    if (spoilt.has(testKey(test))) return before ?? [];
    return before || files.has(test.file) || test.outcome === 'failed' ? test : [];
  });
  return { ...copy, tests, isComplete: copy.isComplete && old?.isComplete === true };
}

/**
 * The baseline of a snapshot that other people's commits have moved from `oldHead`, taken in a copy, since the live
 * tree holds the agent's work. A new failure counts only if a copy of the old start lacks it. Null when nothing shows.
 */
export async function baselineInCopy(
  retake: Retake,
  old: StoredCheck,
  oldHead: string | null,
  arrived: string[],
): Promise<StoredCheck | null> {
  const { project, run, snapshot } = retake;
  const oldReport = loadReport(project, old);
  const result = await runAt(retake, snapshot.tree.head);
  if (result.ending.kind !== 'exit') return null;
  const failures = failuresOf(result.report);
  const newFailures = beyond(failures, failuresOf(oldReport));
  const isFamiliar = result.passed || (!old.passed && newFailures.length === 0);
  const control = isFamiliar ? null : await runAt(retake, oldHead);
  if (control && control.ending.kind !== 'exit') return null;
  const artefacts = beyond(failuresOf(control?.report ?? null), failuresOf(oldReport));
  const report = result.report && asIfLive(result.report, oldReport, arrived, artefacts);
  const isCopysFault = control?.passed === false && old.passed && failuresOf(report).length === 0;
  if (isCopysFault && failures.length === 0) return null;
  const counts = old.counts && (report ? countsOf(report) : result.counts);
  const verdict = isCopysFault ? { passed: true, ending: { kind: 'exit', code: 0 } as const } : {};
  const reportName = saveReport(project, `${run.id}-baseline-${snapshot.tree.head?.slice(0, 12)}`, report);
  return toStoredCheck({ ...result, ...verdict, report, counts }, null, reportName);
}
