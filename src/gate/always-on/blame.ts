import path from 'node:path';
import { showsNothingNew } from '../../check/copy/same-failure.ts';
import { isAccepted, type StoredCheck } from '../../check/result.ts';
import { loadReport } from '../../check/saved-report.ts';
import { readOriginals, recallSnapshot } from '../../git/snapshot.ts';
import type { Tree } from '../../git/tree.ts';
import { belongsToTests } from '../../languages/file-kinds.ts';
import { countTestCases } from '../../languages/reading/test-cases.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { among, beyond, failuresOf, type TestId, type TestReport } from '../../runners/results/test-report.ts';
import { readText } from '../../system/files.ts';
import { smallText } from '../../system/lenient-files.ts';
import type { Excuse } from '../stop/checked.ts';
import { casesNamed } from '../stop/flaky-findings.ts';
import { whyNotTolerated } from '../why-not-tolerated.ts';
import { changedInTurn } from './changed-files.ts';

/** The failures that the baseline lacks. A file that did not load then had no passing test to break. */
function newFailures(report: TestReport | null, before: TestReport | null): TestId[] {
  const old = failuresOf(before);
  const unloaded = new Set(old.filter(({ name }) => name === '').map(({ file }) => file));
  return beyond(failuresOf(report), old).filter(({ file }) => !unloaded.has(file));
}

function failsAsBefore(check: StoredCheck, baseline: StoredCheck, tests: TestId[]): boolean {
  const said = ({ ending, logPath, digest }: StoredCheck) => ({
    ending,
    log: (logPath && readText(logPath)) || digest,
  });
  const hasMoreFailures = (check.counts?.failed ?? 0) > (baseline.counts?.failed ?? Infinity);
  const names = tests.flatMap(({ file, name }) => [file, ...name.split(' > ')]);
  return !hasMoreFailures && showsNothingNew(said(baseline), said(check), names);
}

/** The turn added tests and changed nothing else, and no test that was there before has begun to fail. */
function isTestFirst(project: Project, run: Run, tree: Tree | null, failures: TestId[]): boolean {
  const snapshot = recallSnapshot(project, run.snapshot);
  const changed = snapshot && tree ? changedInTurn(project, run, snapshot.tree, tree) : [];
  if (!snapshot || !changed.every(belongsToTests)) return false;
  const before = loadReport(project, run.baseline);
  const originals = readOriginals(snapshot, changed);
  const isNew = (test: TestId): boolean =>
    before?.isComplete
      ? among([test], before.tests).length === 0
      : changed.includes(test.file) && casesNamed(test, originals.get(test.file)).length === 0;
  const named = failures.filter(({ name }) => name !== '');
  if (!named.every(isNew)) return false;
  if (named.length > 0 && named.length === failures.length) return true;
  // A test of code that does not exist yet may keep its file from loading, and then has no result of its own.
  const added = (file: string): number =>
    countTestCases(file, smallText(path.join(snapshot.tree.top, file)) ?? '') -
    countTestCases(file, originals.get(file)?.toString() ?? '');
  return changed.reduce((sum, file) => sum + added(file), 0) > 0;
}

/** Why a red check is not something that the turn broke. Undefined if it is, or if that cannot be told. */
export function excuseFor(project: Project, run: Run, check: StoredCheck, tree: Tree | null): Excuse | undefined {
  if (run.origin !== 'always') return undefined;
  const { baseline } = run;
  const report = loadReport(project, check);
  const before = loadReport(project, baseline);
  const fresh = newFailures(report, before);
  const wasRed = baseline !== null && !isAccepted(baseline);
  if (wasRed && (fresh.length === 0 || !before)) {
    // Where failing tests hide the rest of the command, they are all there is to compare.
    const failsOnTests = fresh.length === 0 && failuresOf(report).length > 0;
    const hidesRest = check.partial || whyNotTolerated(report) !== null;
    if ((failsOnTests && hidesRest) || failsAsBefore(check, baseline, (failsOnTests && report?.tests) || []))
      return 'older';
  }
  if (!report && run.beforeTests && failsAsBefore(check, run.beforeTests, [])) return 'older';
  const mayBeTests = fresh.length > 0 || !report?.isComplete;
  if (mayBeTests && isTestFirst(project, run, tree, fresh)) return 'test-first';
  // Tests of a file that did not load before are red for the first time, though not broken.
  const unfinished = beyond(failuresOf(report), failuresOf(before));
  return fresh.length === 0 && unfinished.length > 0 ? 'older' : undefined;
}
