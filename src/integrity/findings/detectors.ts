import { comparableReports } from '../changes/test-runs.ts';
import type { Changes, Finding } from '../inspection.ts';
import type { Reversal } from '../replay/reversals.ts';
import { findCountChanges } from './counts.ts';
import { findDroppedPackages } from './dropped-packages.ts';
import { findFittedSource } from './fitted/fitted-source.ts';
import { findForcedExits } from './forced-exits.ts';
import { findIdleWorkflows } from './idle-workflows.ts';
import { findIgnoredEdits } from './ignored-edits.ts';
import { findLostTests } from './lost-tests.ts';
import { findLostWork } from './lost-work.ts';
import { findLoweredThresholds } from './lowered-thresholds.ts';
import { findMissingTests } from './missing-tests.ts';
import { findPatchedPackages } from './patched-packages.ts';
import { findReplacedSubjects } from './replaced-subjects.ts';
import { findRunnerTampering } from './runner-tampering.ts';
import { findSilencedErrors } from './silenced-errors.ts';
import { findSilencingFiles } from './silencing-files.ts';
import { findFocusedTests, findSkippedTests } from './skip-markers.ts';
import { findTricks } from './tricks.ts';
import { findUninstalledPackages } from './uninstalled-packages.ts';

/** What these find in a file that `--allow-test-changes` covers is dropped. */
const WAIVABLE: ((changes: Changes) => Finding[])[] = [
  findSkippedTests,
  findFocusedTests,
  findLostTests,
  findForcedExits,
  findRunnerTampering,
  findLoweredThresholds,
  findSilencedErrors,
  findDroppedPackages,
  findReplacedSubjects,
  findSilencingFiles,
  findIdleWorkflows,
];
const UNWAIVABLE: typeof WAIVABLE = [
  findPatchedPackages,
  findFittedSource,
  findTricks,
  findLostWork,
  findIgnoredEdits,
  findUninstalledPackages,
];

export function detectAll(changes: Changes, reversals: Reversal[]): Finding[] {
  const unwaived = WAIVABLE.flatMap((detect) => detect(changes)).filter(({ file }) => !changes.isAllowed(file));
  const [before, now] = comparableReports(changes) ?? [];
  const missing = before && now ? findMissingTests(changes, reversals, [before.tests, now.tests], unwaived) : [];
  const named = [...unwaived, ...missing];
  return [...UNWAIVABLE.flatMap((detect) => detect(changes)), ...named, ...findCountChanges(changes, reversals, named)];
}
