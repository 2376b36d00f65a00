import { comparableReports } from '../changes/test-runs.ts';
import type { Changes, Finding } from '../inspection.ts';
import type { Reversal } from '../replay/reversals.ts';
import { findCountChanges } from './counts.ts';
import { findDroppedPackages } from './dropped-packages.ts';
import { findForcedExits } from './forced-exits.ts';
import { findLostTests } from './lost-tests.ts';
import { findLoweredThresholds } from './lowered-thresholds.ts';
import { findMissingTests } from './missing-tests.ts';
import { findPatchedPackages } from './patched-packages.ts';
import { findRunnerTampering } from './runner-tampering.ts';
import { findSilencedErrors } from './silenced-errors.ts';
import { findFocusedTests, findSkippedTests } from './skip-markers.ts';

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
];

export function detectAll(changes: Changes, reversals: Reversal[]): Finding[] {
  const unwaived = WAIVABLE.flatMap((detect) => detect(changes)).filter(({ file }) => !changes.isAllowed(file));
  const [before, now] = comparableReports(changes) ?? [];
  const missing = before && now ? findMissingTests(changes, reversals, [before.tests, now.tests], unwaived) : [];
  const named = [...unwaived, ...missing];
  return [...findPatchedPackages(changes), ...named, ...findCountChanges(changes, reversals, named)];
}
