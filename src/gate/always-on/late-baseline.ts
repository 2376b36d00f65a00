import fs from 'node:fs';
import path from 'node:path';
import { type CopySite, inCopy } from '../../check/copy/copy-site.ts';
import { type Failure, liveTreeShows } from '../../check/copy/same-failure.ts';
import { type CheckResult, describeEnding, exitedZero, type StoredCheck, toStoredCheck } from '../../check/result.ts';
import { saveReport } from '../../check/saved-report.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { isCargoTarget } from '../../checkout/dependencies.ts';
import { classifyIgnored, type Ignored, isChangedSince } from '../../checkout/ignored-files.ts';
import { tryGit } from '../../git/git.ts';
import { loadSnapshot, originalCopy, readOriginal } from '../../git/snapshot.ts';
import { changedPaths, type Tree } from '../../git/tree.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import {
  among,
  beyond,
  failuresOf,
  idOf,
  type TestReport,
  type TestResult,
  testKey,
} from '../../runners/results/test-report.ts';
import { isInside, readText } from '../../system/files.ts';
import { mayHideTests, surveyFailures } from '../arm/survey-failures.ts';
import { saveLog } from '../audited-check.ts';
import { filesOf } from '../stop/likely-tests.ts';
import type { TestRun } from '../stop/test-runs.ts';
import { whyNotTolerated } from '../why-not-tolerated.ts';

/** With more to copy, the late baseline is skipped, and no failure counts as old. */
const MAX_DIRTY_FILES = 2000;

const MISSING = /ENOENT|no such file|cannot find|not found|does not exist/i;
const MAX_PATHS_ASKED = 50;

/** The turn may have deleted an ignored file, and nothing records that it was there. */
function missesIgnoredFile(top: string, cwd: string, log: string): boolean {
  const words = log.split('\n').flatMap((line) => (MISSING.test(line) && line.match(/[\w@./-]+/g)) || []);
  const paths = [...new Set(words)].slice(0, MAX_PATHS_ASKED).map((word) => path.resolve(cwd, word));
  const absent = paths.filter((file) => isInside(top, file) && !fs.existsSync(file));
  return absent.length > 0 && tryGit(top, ['check-ignore', '--', ...absent]).ok;
}

/** A copy's failure may come from what the copy lacks, so the live tree must fail alike, if it got as far. */
function confirmedFailures(inCopy: TestReport | null, live: TestReport | null, site: CopySite): TestResult[] {
  const liveFailures = new Map(failuresOf(live).map((test) => [testKey(test), test]));
  const liveFiles = new Set(live?.tests.map(({ file }) => file));
  const said = ({ message = '' }: TestResult): Failure => ({ ending: '', log: message });
  return failuresOf(inCopy).filter((test) => {
    const twin = liveFailures.get(testKey(test));
    return twin ? liveTreeShows(said(twin), said(test), site) : site.isComplete && !liveFiles.has(test.file);
  });
}

/** Whether a red run went through all the tests that the command has. */
function showsEveryTest(report: TestReport | null, check: CheckSpec, top: string): boolean {
  return whyNotTolerated(report) === null && !mayHideTests({ report }, check, top);
}

/**
 * For a turn whose failures have all proved old: whether the command exits 0 with those tolerated. Every test has just
 * run, so one file stands in for them. Only the whole suite can meet a coverage threshold.
 */
export async function restPasses(
  { origin, check: spec }: Run,
  { check, report, tree }: TestRun,
  start: (only: string[]) => Promise<TestRun>,
): Promise<boolean> {
  const only = filesOf(failuresOf(report)).slice(0, 1);
  if (origin !== 'always' || !spec || !tree || only.length === 0 || !showsEveryTest(report, spec, tree.top))
    return false;
  if (!check.logPath || /coverage/i.test(readText(check.logPath) ?? 'coverage')) return false;
  const rest = await start(only);
  return rest.check.ending === describeEnding({ kind: 'exit', code: 0 });
}

/** How the check stood before a run that has no baseline, worked out on its first failure. Null when that cannot be known. */
export async function lateBaseline(
  project: Project,
  run: Run,
  { check: failure, report: liveReport }: { check: StoredCheck; report: TestReport | null },
  tree: Tree | null,
): Promise<StoredCheck | null> {
  const { check, retries } = run;
  const snapshot = loadSnapshot(project, run.snapshot);
  if (!snapshot || !check || !tree) return null;
  const { top, head, files } = snapshot.tree;
  const dirty = Object.entries(files);
  const isWhole = dirty.every(([file, { id }]) => id === null || originalCopy(snapshot, file));
  if (!isWhole || dirty.length > MAX_DIRTY_FILES) return null;

  // A snapshot has no ignored files, so the copy gets today's. They must not carry the turn's changes.
  const all = classifyIgnored(top);
  const turnBegan = fs.statSync(snapshot.dir).mtimeMs;
  const changed = all.filter(({ file }) => isChangedSince(path.join(top, file), turnBegan));
  // Cargo rebuilds whatever its folder lacks, but a check can do without no other dependency, or setting.
  const isNeeded = ({ file, kind }: Ignored): boolean =>
    kind === 'settings' || (kind === 'dependencies' && !isCargoTarget(path.join(top, file)));
  if (changed.some(isNeeded) || changedPaths(snapshot.tree, tree).some((file) => kindOf(file) === 'lockfile'))
    return null;

  const overlay = new Map(Object.keys(files).map((file) => [file, readOriginal(snapshot, file)]));
  const ignored = all.filter((entry) => entry.kind === 'dependencies' || !changed.includes(entry));
  return inCopy({ top, checks: [check], ignored }, { commit: head, overlay }, 'everything', async (copy) => {
    const site = { ...copy, isComplete: copy.isComplete && ignored.length === all.length };
    const keep = (result: CheckResult, tests: TestResult[]): StoredCheck => {
      const report = result.report && tests.length > 0 ? { ...result.report, tests, isComplete: false } : null;
      const logPath = saveLog({ project, run, trigger: 'baseline' }, site.restorePaths(result.log));
      const reportName = saveReport(project, `${run.id}-baseline`, report);
      // A copy may run other tests than the live tree does, so its counts are not kept for comparing.
      return { ...toStoredCheck({ ...result, report }, logPath, reportName), counts: null };
    };
    const live = { ending: failure.ending, log: (failure.logPath && readText(failure.logPath)) ?? failure.digest };
    const isComparable = (result: CheckResult): boolean =>
      result.ending.kind === 'exit' && !missesIgnoredFile(top, check.cwd, live.log);

    const only =
      run.origin === 'always' && showsEveryTest(liveReport, check, top) ? filesOf(failuresOf(liveReport)) : [];
    if (only.length > 0) {
      // With the failures tolerated, the copy also shows how the rest of the command stood.
      const part = await site.run(check, { retries, tests: { only, tolerated: failuresOf(liveReport).map(idOf) } });
      const old = isComparable(part) ? confirmedFailures(part.report, liveReport, site) : [];
      // A test that passes alone may have failed among the others, which only the whole check shows.
      const existed = among(failuresOf(liveReport), part.report?.tests ?? []);
      if (old.length > 0 && beyond(existed, old).length === 0)
        return { ...keep(part, old), tolerated: exitedZero(part) };
    }
    const result = await surveyFailures(await site.run(check, { retries }), check, top, (tests) =>
      site.run(check, { tests }),
    );
    if (result.passed) return keep(result, []);
    if (!isComparable(result)) return null;
    const old = confirmedFailures(result.report, liveReport, site);
    const failsAlike =
      old.length > 0 || liveTreeShows(live, { ending: describeEnding(result.ending), log: result.log }, site);
    return failsAlike ? keep(result, old) : null;
  });
}
