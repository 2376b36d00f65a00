import fs from 'node:fs';
import path from 'node:path';
import { type CopySite, inCopy } from '../../check/copy/copy-site.ts';
import { type Failure, liveTreeShows } from '../../check/copy/same-failure.ts';
import { nameTests, type StoredCheck, toStoredCheck } from '../../check/result.ts';
import { saveReport } from '../../check/saved-report.ts';
import { isCargoTarget } from '../../checkout/dependencies.ts';
import { classifyIgnored, type Ignored, isChangedSince } from '../../checkout/ignored-files.ts';
import { tryGit } from '../../git/git.ts';
import { loadSnapshot, originalCopy, readOriginal } from '../../git/snapshot.ts';
import { changedPaths, type Tree } from '../../git/tree.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { failuresOf, type TestReport, type TestResult, testKey } from '../../runners/results/test-report.ts';
import { isInside, readText } from '../../system/files.ts';
import { surveyFailures } from '../arm/survey-failures.ts';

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

/** How the check stood before a run that has no baseline, worked out on its first failure. Null when that cannot be known. */
export async function lateBaseline(
  project: Project,
  { id: runId, snapshot: id, check, retries }: Run,
  { check: failure, report: liveReport }: { check: StoredCheck; report: TestReport | null },
  tree: Tree | null,
): Promise<StoredCheck | null> {
  const snapshot = loadSnapshot(project, id);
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
    const result = await surveyFailures(await site.run(check, { retries }), check, top, (tests) =>
      site.run(check, { tests }),
    );
    // A copy may run other tests than the live tree does, so its counts are not kept for comparing.
    const record = { ...toStoredCheck({ ...result, report: null }, null), counts: null };
    if (result.passed) return record;
    const live = { ending: failure.ending, log: (failure.logPath && readText(failure.logPath)) ?? failure.digest };
    if (result.ending.kind !== 'exit' || missesIgnoredFile(top, check.cwd, live.log)) return null;
    const tests = confirmedFailures(result.report, liveReport, site);
    if (!result.report || tests.length === 0)
      return liveTreeShows(live, { ending: record.ending, log: result.log }, site) ? record : null;
    const report = { ...result.report, tests, isComplete: false };
    return { ...record, failing: nameTests(tests), reportName: saveReport(project, `${runId}-baseline`, report) };
  });
}
