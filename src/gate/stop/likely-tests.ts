import path from 'node:path';
import { isAccepted } from '../../check/result.ts';
import { loadReport } from '../../check/saved-report.ts';
import { loadSnapshot, readOriginals } from '../../git/snapshot.ts';
import { changedPaths, type Tree } from '../../git/tree.ts';
import { isSourceFile, kindOf } from '../../languages/file-kinds.ts';
import { nearestTests } from '../../modules/nearest-tests.ts';
import { rankByMention } from '../../modules/rank-by-mention.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { beyond, failuresOf, type TestId, type TestReport } from '../../runners/results/test-report.ts';
import { SECOND } from '../../system/duration.ts';
import { smallText } from '../../system/lenient-files.ts';

/** A quicker check is simply run. */
export const SLOW_CHECK_MS: number = 2 * SECOND;
const FILES_PER_PICK = 20;
const MOST_PICKED = 25;
const SOURCES_READ = 20;

/** The files now, and as the previous stop or arming saw them. */
export interface Trees {
  tree: Tree | null;
  lastSeen: Tree | null;
}

export function filesOf(tests: TestId[]): string[] {
  return [...new Set(tests.map(({ file }) => file))].filter(Boolean);
}

/** How many test files to pick for one reason: a twentieth of the suite. */
export function pickSize(suiteFiles: number): number {
  return Math.min(Math.max(1, Math.floor(suiteFiles / FILES_PER_PICK)), MOST_PICKED);
}

/** The report of the last whole check, if that was slow and its runners can select. */
export function selectableSuite(project: Project, { lastWhole, baseline }: Run): TestReport | null {
  const whole = lastWhole ?? baseline;
  const report = whole && whole.durationMs > SLOW_CHECK_MS ? loadReport(project, whole) : null;
  return report?.canSelect ? report : null;
}

/** What changed since the previous stop or, if that is nothing, in the whole run. */
function latestChange(project: Project, run: Run, tree: Tree, lastSeen: Tree | null): string[] {
  const recent = lastSeen ? changedPaths(lastSeen, tree, run.outputs) : [];
  const start = recent.length === 0 && loadSnapshot(project, run.snapshot)?.tree;
  return start ? changedPaths(start, tree, run.outputs) : recent;
}

/** The tests that reach a change. If most do, imports say little, and the changed lines decide. */
function testsNear(project: Project, run: Run, top: string, changed: string[], suiteFiles: number): string[] {
  const reaching = nearestTests(top, changed);
  const snapshot = reaching.length > suiteFiles / 2 && loadSnapshot(project, run.snapshot);
  if (!snapshot) return reaching;
  const read = (file: string): string => smallText(path.join(top, file)) ?? '';
  const sources = changed.filter((file) => kindOf(file) === 'code' && isSourceFile(file)).slice(0, SOURCES_READ);
  const originals = readOriginals(snapshot, sources);
  const rewrites = sources.map((file) => ({ file, before: originals.get(file)?.toString() ?? '', after: read(file) }));
  return rankByMention(top, reaching, changed, rewrites);
}

/** The test files to try before the whole check, in rounds: those that failed last time, then the nearest to the change. */
export function* likelyRounds(
  project: Project,
  run: Run,
  suite: TestReport,
  { tree, lastSeen }: Trees,
  known: TestId[],
): Generator<string[]> {
  if (!tree) return;
  const suiteFiles = new Set(filesOf(suite.tests));
  const size = pickSize(suiteFiles.size);
  const last = run.lastCheck ?? run.baseline;
  const failed = filesOf(beyond(failuresOf(loadReport(project, last)), known)).slice(0, size);
  const changed = latestChange(project, run, tree, lastSeen);
  const mayRun = new Set([...suiteFiles, ...changed]);
  // After a failure, a later runner of the command may not have started, so its files are in no report.
  const sawAll = isAccepted(run.lastWhole ?? run.baseline);
  const reaching = testsNear(project, run, tree.top, changed, suiteFiles.size);
  const nearest = [...new Set([...reaching.filter((file) => mayRun.has(file)), ...(sawAll ? [] : reaching)])];

  const first = [...new Set([...failed, ...nearest.slice(0, size)])];
  const second = nearest.slice(size, 3 * size).filter((file) => !failed.includes(file));
  let picked = 0;
  for (const round of [first, second]) {
    picked += round.length;
    // Beyond half of the suite, the whole check is the better buy.
    if (round.length > 0 && picked <= suiteFiles.size / 2) yield round;
  }
}
