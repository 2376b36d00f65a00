import { hasTimedOut, nameTests, type StoredCheck } from '../../check/result.ts';
import { loadReport } from '../../check/saved-report.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { hasMoved, readTree, type Tree } from '../../git/tree.ts';
import type { Project } from '../../project/paths.ts';
import { tolerationOf } from '../../run/known-failures.ts';
import type { Run } from '../../run/schema.ts';
import {
  among,
  beyond,
  distinct,
  failuresOf,
  type TestId,
  type TestReport,
  testKey,
} from '../../runners/results/test-report.ts';
import { SECOND } from '../../system/duration.ts';
import { passHolds, runAuditedCheck } from '../audited-check.ts';

const LEAST_PART_MS = 20 * SECOND;

/** One start of the check in a stop, whole or in part. */
export interface TestRun {
  check: StoredCheck;
  report: TestReport | null;
  /** Its failures but the known ones. */
  failures: TestId[];
  /** What failed in its earlier attempts, under `verification.retries`. */
  retried: TestId[];
  /** The files that it started on. */
  tree: Tree | null;
}

export class CheckRefused extends Error {}

export interface StopCheck {
  project: Project;
  run: Run;
  spec: CheckSpec;
  signal: AbortSignal;
}

/** A part that hangs says nothing, so it must not use up a whole timeout before the whole check does. */
function forPart(spec: CheckSpec, { lastWhole, baseline }: Run): CheckSpec {
  const wholeMs = (lastWhole ?? baseline)?.durationMs ?? spec.timeoutMs;
  return { ...spec, timeoutMs: Math.min(spec.timeoutMs, Math.max(2 * wholeMs, LEAST_PART_MS)) };
}

export async function runTests(
  { project, run, spec, signal }: StopCheck,
  tree: Tree | null,
  only?: string[],
): Promise<TestRun> {
  const toleration = tolerationOf(project, run);
  const tests = only ? { ...toleration, only, keepsSnapshots: true } : toleration;
  const older = failuresOf(loadReport(project, run.baseline));
  const check = only ? forPart(spec, run) : spec;
  const result = await runAuditedCheck({ project, run, check, trigger: 'stop', signal, tests, older });
  if (result.refused !== undefined) throw new CheckRefused(result.refused);
  const report = result.report ?? loadReport(project, result.check);
  const saysNothing = only !== undefined && hasTimedOut(result.check);
  const failures = result.check.passed || saysNothing ? [] : beyond(failuresOf(report), toleration?.tolerated ?? []);
  return { check: result.check, report, failures, retried: result.retried ?? [], tree };
}

/** Whether the whole check has passed on these very files already. */
export function hasPassed({ project, run, spec }: StopCheck): boolean {
  return passHolds({ project, run, check: spec, trigger: 'stop', tests: tolerationOf(project, run) });
}

export function filesNow(earlier: Tree | null): Tree | null {
  return earlier && readTree(earlier.top, earlier);
}

/** Those of `tests` that a run saw pass. A file that had failed as a whole passes once it has results. */
export function passedIn({ report, failures }: TestRun, tests: TestId[]): TestId[] {
  if (tests.length === 0) return [];
  const passed = report?.tests.filter(({ outcome }) => outcome === 'passed') ?? [];
  const wholeFiles = [...new Set(passed.map(({ file }) => file))].map((file) => ({ file, name: '' }));
  const keys = new Set([...among(passed, tests), ...wholeFiles].map(testKey));
  for (const failure of failures) keys.delete(testKey(failure));
  return tests.filter((test) => keys.has(testKey(test)));
}

/** The tests that failed and then passed on the same files, and do not fail in the run that gives the verdict. */
export function flakyIn(runs: TestRun[], verdict: TestRun, outputs: string[]): TestId[] {
  const isSame = (one: TestRun, other: TestRun): boolean => !one.tree || !hasMoved(one.tree, other.tree, outputs);
  const recovered = runs.flatMap((failed, at) => [
    ...passedIn(failed, failed.retried),
    ...runs.slice(at + 1).flatMap((later) => (isSame(failed, later) ? passedIn(later, failed.failures) : [])),
  ]);
  // What fails in each whole check, and passes alone, depends on the other tests.
  const wholeRuns = runs.filter(({ check }) => !check.partial).length;
  const standing = new Set(wholeRuns > 1 ? verdict.failures.map(testKey) : []);
  return nameTests(distinct(recovered).filter((test) => !standing.has(testKey(test))));
}
