import { hasTimedOut, nameTests, type StoredCheck } from '../../check/result.ts';
import { recallFlakes } from '../../run/flakes.ts';
import { tolerationOf } from '../../run/known-failures.ts';
import { beyond, distinct, type TestId } from '../../runners/results/test-report.ts';
import { excuseFor } from '../always-on/blame.ts';
import { limitReached } from './decide.ts';
import { filesOf, likelyRounds, pickSize, SLOW_CHECK_MS, selectableSuite, type Trees } from './likely-tests.ts';
import { filesNow, flakyIn, hasPassed, passedIn, runTests, type StopCheck, type TestRun } from './test-runs.ts';

// A stop's check, in stages: the likely failures, the whole check, and a second try for what newly fails.

/** Where a second try costs a whole check, more failures than this are taken for real. */
const MOST_FLAKES = 3;
/** A round that took more of the whole check's time is mostly start-up, which another round would pay again. */
const CHEAP_SHARE = 0.25;

export interface Staged {
  check: StoredCheck;
  /** The baseline, which may have been taken only now. */
  baseline: StoredCheck | null;
  flaky: TestId[];
  /** The failures of a whole check that passed in a partial one. */
  passAlone: TestId[];
}

export interface StopFiles extends Trees {
  /** A file changed or a commit was made since the last stop. */
  moved: boolean;
}

interface Stages extends StopCheck {
  start(only?: string[]): Promise<TestRun>;
}

/** A test that failed last time too needs no second try, unless it is known to be flaky. */
function areAllNew({ project, run }: StopCheck, failures: TestId[]): boolean {
  const checks = [run.lastCheck ?? run.baseline, run.lastCheck?.partial ? run.lastWhole : null];
  const earlier = distinct(checks.flatMap((check) => check?.failing ?? []));
  const persistent = beyond(earlier, recallFlakes(project));
  const named = nameTests(failures);
  return beyond(named, persistent).length === named.length;
}

/** Runs what newly failed once more. Gives that run, unless it shows that the failure is real. */
async function secondTry(stages: Stages, failed: TestRun, mostFiles: number): Promise<TestRun | null> {
  const { failures, report, check } = failed;
  if (failures.length === 0 || check.retriesUsed > 0 || stages.signal.aborted) return null;
  if (hasTimedOut(check) || !areAllNew(stages, failures)) return null;
  const only = filesOf(failures).slice(0, mostFiles);
  if (!report?.canSelect || only.length === 0) return failures.length <= MOST_FLAKES ? stages.start() : null;
  const again = await stages.start(only);
  const tried = failures.filter(({ file }) => only.includes(file));
  return passedIn(again, tried).length === tried.length ? again : null;
}

/** Only the whole check may end a run, and a test may fail only when it runs alone. */
function needsWholeCheck({ run }: StopCheck, { moved }: StopFiles): boolean {
  return limitReached(run, Date.now(), moved) !== null || (run.lastCheck?.partial === true && !moved);
}

/** A partial run in which a test really fails. Any other says nothing. */
async function likelyFailure(stages: Stages, files: StopFiles): Promise<TestRun | null> {
  const { project, run } = stages;
  // Without a baseline, nobody can tell whether a failure is a known one.
  if (needsWholeCheck(stages, files) || (run.allowKnownFailures && !run.baseline)) return null;
  const suite = selectableSuite(project, run);
  if (!suite || hasPassed(stages)) return null;
  const wholeMs = (run.lastWhole ?? run.baseline)?.durationMs ?? SLOW_CHECK_MS;
  for (const only of likelyRounds(project, run, suite, files, tolerationOf(project, run)?.tolerated ?? [])) {
    const round = await stages.start(only);
    if (round.failures.length > 0) {
      if (excuseFor(project, run, round.check, files.tree)) return null;
      // One file that fails again is enough for a block.
      const isReal = !(await secondTry(stages, round, 1));
      return isReal && !needsWholeCheck(stages, files) ? round : null;
    }
    if (stages.signal.aborted || round.check.durationMs > wholeMs * CHEAP_SHARE) break;
  }
  return null;
}

/** An always-on turn takes no baseline until its first failure, which may be older than the turn. */
async function withLateBaseline(stages: Stages, first: TestRun): Promise<TestRun> {
  const { project, run } = stages;
  const isWanted = run.origin === 'always' || run.allowKnownFailures;
  if (!isWanted || run.baseline || run.lastCheck || first.check.passed || stages.signal.aborted) return first;
  const { lateBaseline, restPasses } = await import('../always-on/late-baseline.ts');
  // Without one nothing is tolerated, so its failure must not replace the block.
  stages.run = { ...run, baseline: await lateBaseline(project, run, first, filesNow(first.tree)).catch(() => null) };
  const tolerated = tolerationOf(project, stages.run)?.tolerated;
  if (!tolerated) return first;
  const failures = beyond(first.failures, tolerated);
  if (failures.length > 0 || !first.report?.canSelect) return { ...first, failures };
  // Known failures have kept the rest of the command from running.
  if (!(await restPasses(run, first, stages.start))) return stages.start();
  return { ...first, failures, check: { ...first.check, tolerated: true, digest: '' } };
}

async function wholeCheck(stages: Stages): Promise<TestRun> {
  const first = await withLateBaseline(stages, await stages.start());
  const again = await secondTry(stages, first, pickSize(filesOf(first.report?.tests ?? []).length));
  if (!again) return first;
  return again.check.partial ? stages.start() : again;
}

/** Throws `CheckRefused`. With `isWhole`, no test is tried ahead of the whole check. */
export async function stagedCheck(stop: StopCheck, files: StopFiles, isWhole: boolean): Promise<Staged> {
  const runs: TestRun[] = [];
  const stages: Stages = {
    ...stop,
    async start(only) {
      const started = await runTests(stages, runs.length === 0 ? files.tree : filesNow(files.tree), only);
      runs.push(started);
      return started;
    },
  };
  const verdict = (isWhole ? null : await likelyFailure(stages, files)) ?? (await wholeCheck(stages));
  const alone = verdict.check.partial ? [] : runs.filter(({ check }) => check.partial);
  return {
    check: verdict.check,
    baseline: stages.run.baseline,
    flaky: flakyIn(runs, verdict, stop.run.outputs),
    passAlone: nameTests(distinct(alone.flatMap((part) => passedIn(part, verdict.failures)))),
  };
}
