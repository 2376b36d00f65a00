import { copyTimeMs } from '../../checkout/ignored-files.ts';
import { embeddedTests, graftTests } from '../../languages/reading/embedded-tests.ts';
import { nearestTests } from '../../modules/nearest-tests.ts';
import type { TestId, TestResult } from '../../runners/results/test-report.ts';
import { SECOND } from '../../system/duration.ts';
import type { Edit } from '../changes/edits.ts';
import { missingModules, missingNames } from '../changes/name-changes.ts';
import { comesFrom } from '../changes/test-runs.ts';
import type { Changes } from '../inspection.ts';
import { selectableFiles } from '../replay/selection.ts';
import { type Attempt, tryVersions, type Version } from '../replay/try-versions.ts';
import { ableToFail, type NewChecks, type Proved, passingNow } from './evidence.ts';

/** Unless `--prove` asks for it, proof gets this share of a suite that takes longer than `QUICK_SUITE_MS`. */
const SHARE = 0.1;
const QUICK_SUITE_MS = 2 * SECOND;
/** It waits this long for a copy of the dependencies, however short the suite. */
const COPY_ALLOWANCE_MS = 4 * SECOND;
const FAILED_ASSERTION = /assert|expect/i;

function originalSource({ file, before, after }: Edit): Version {
  if (before === null) return null;
  const hasTests = embeddedTests(file, after).length > 0;
  return hasTests && after !== null ? { text: graftTests(file, before, after) } : 'original';
}

function originalVersions({ files, submodules }: Changes, edits: Edit[]): Map<string, Version> {
  const versions = new Map<string, Version>(files.map((file) => [file, 'original']));
  for (const folder of submodules) versions.delete(folder);
  for (const edit of edits) {
    if (edit.role === 'source') versions.set(edit.file, originalSource(edit));
    else versions.delete(edit.file);
  }
  return versions;
}

/** The test files that hold or use the new checks, likeliest first. Null for all. */
function filesToTry(changes: Changes, { tests, otherFiles }: NewChecks): string[] | null {
  const known = selectableFiles(changes);
  const own = tests.map(({ file }) => file);
  const unknown = [...own, ...otherFiles].filter((file) => !known?.has(file));
  const files =
    known && [...own, ...otherFiles, ...nearestTests(changes.tree.top, unknown)].filter((f) => known.has(f));
  return files?.length ? [...new Set(files)] : null;
}

/** Whether a failure is plainly the original source's, and not that of something which the copy lacks. */
function isPlain(
  { nameChanges }: Changes,
  { hadEverything, report }: Attempt,
  { file, message = '' }: TestResult,
): boolean {
  if ([...missingModules(message), ...missingNames(message)].some((name) => nameChanges.arrived.has(name))) return true;
  const othersPass = report?.tests.some((test) => test.file === file && test.outcome === 'passed');
  return FAILED_ASSERTION.test(message.split('\n    at ')[0] ?? '') && Boolean(hadEverything || othersPass);
}

/** The new checks among the failures. In a file that did not load, the old tests show nothing. */
function shownBy(changes: Changes, checks: NewChecks | null, failed: TestResult[]): TestId[] {
  const isNew = (result: TestId): boolean =>
    checks?.tests.some((test) => [test.file, ''].includes(result.file) && comesFrom(result, test)) ?? true;
  const turned = ableToFail(changes, passingNow(changes, failed));
  const named = new Set(failed.map(({ name }) => name));
  return turned.filter((test) => isNew(test) || named.has(test.name) || (checks?.otherFiles.length ?? 0) > 0);
}

/** Runs the new checks on the original source, where one must fail. Null for `checks` runs every test. */
export async function tryOriginalSource(changes: Changes, edits: Edit[], checks: NewChecks | null): Promise<Proved> {
  const { prove, durationMs = 0, tree } = changes;
  const unknown = (obstacle: string): Proved => ({ proven: null, turnedGreen: [], obstacle });
  const concerned = checks && filesToTry(changes, checks);
  const isRationed = !prove && durationMs > QUICK_SUITE_MS;
  if (isRationed && !concerned) return unknown('it would take another run of the whole suite');
  const copyLimitMs = Math.max(COPY_ALLOWANCE_MS, durationMs * SHARE);
  if (!prove && copyTimeMs(tree.top, copyLimitMs) > copyLimitMs) return unknown('the dependencies take long to copy');
  const most = Math.max(1, Math.floor((selectableFiles(changes)?.size ?? 0) * SHARE));
  const only = isRationed ? (concerned?.slice(0, most) ?? null) : concerned;

  const trial = await tryVersions(changes, {
    versions: originalVersions(changes, edits),
    // Ignored build output would bring the new source along.
    contents: 'inputs',
    only,
    speaksForItself: (attempt) =>
      attempt.failed.length > 0 && attempt.failed.every((test) => isPlain(changes, attempt, test)),
  });
  if (trial.kind === 'inconclusive') return { ...unknown(trial.why), ranAgain: true };
  const { failed } = trial.outcome;
  const turnedGreen = shownBy(changes, checks, failed);
  // Without a result of its own, as when the tests do not compile, the exit code speaks for the new checks.
  const hasResults = failed.some(({ file }) => changes.report?.tests.some((test) => test.file === file));
  const proven = trial.kind === 'failed' && (turnedGreen.length > 0 || !hasResults);
  const triedAll = only?.length === concerned?.length;
  return { proven: proven || (triedAll ? false : null), turnedGreen, ranAgain: true };
}
