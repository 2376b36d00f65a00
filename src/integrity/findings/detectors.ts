import { findCountChanges } from './counts.ts';
import type { Changes, Detector, Finding } from './finding.ts';
import { findForcedExits } from './forced-exits.ts';
import { findLostTests } from './lost-tests.ts';
import { findLoweredThresholds } from './lowered-thresholds.ts';
import { findPatchedPackages } from './patched-packages.ts';
import { findRunnerTampering } from './runner-tampering.ts';
import { findSilencedErrors } from './silenced-errors.ts';
import { findFocusedTests, findSkippedTests } from './skip-markers.ts';

/** What it finds in a file that `--allow-test-changes` covers is dropped. */
const waivable =
  (detector: Detector): Detector =>
  async (changes) =>
    (await detector(changes)).filter(({ file }) => !changes.isAllowed(file));

/** Its readers of workspaces load only when a manifest changed. */
const findDroppedPackages: Detector = async ({ tree, edits }) => {
  const manifests = edits.filter(({ role }) => role === 'manifest');
  return manifests.length > 0 ? (await import('./dropped-packages.ts')).findDroppedPackages(tree.top, manifests) : [];
};

const DETECTORS: Detector[] = [
  findPatchedPackages,
  waivable(findSkippedTests),
  waivable(findFocusedTests),
  waivable(findLostTests),
  waivable(findForcedExits),
  waivable(findRunnerTampering),
  waivable(findLoweredThresholds),
  waivable(findSilencedErrors),
  waivable(findDroppedPackages),
  findCountChanges,
];

export async function detectAll(changes: Changes): Promise<Finding[]> {
  return (await Promise.all(DETECTORS.map((detector) => detector(changes)))).flat();
}
