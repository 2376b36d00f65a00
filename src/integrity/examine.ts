import type { Reach } from './changes/check-inputs.ts';
import { compareTests } from './changes/comparison.ts';
import { firstChangedLine, readEdits } from './changes/edits.ts';
import { withoutFolderMoves } from './changes/folder-moves.ts';
import { countFindings, countsVouch } from './findings/counts.ts';
import { changedAssertions, findLosses } from './findings/lost-tests.ts';
import { applyRules, findSuppressions } from './findings/rules.ts';
import { findMarkers } from './findings/skip-markers.ts';
import type { Inspection, IntegrityResult, Outcome } from './inspection.ts';
import { planReplay } from './replay/plan-replay.ts';

/** Reads the changed files, and runs the check again where reading cannot settle the matter. */
export async function examine(inspection: Inspection, files: string[], reach: Reach): Promise<IntegrityResult> {
  const isAllowed =
    inspection.allowTestChanges.length > 0 ? (await import('./changes/allowed.ts')).allowedBy(inspection) : () => false;
  const allEdits = readEdits(inspection.snapshot, files, reach);
  const edits = withoutFolderMoves(allEdits);
  const comparison = compareTests(edits, reach.files);
  const planned = planReplay(inspection, edits, comparison, reach);
  const reversals = planned.filter(({ edit }) => !isAllowed(edit.file));
  const suspects = reversals.filter(({ isSuspect }) => isSuspect);

  const manifests = edits.filter(({ role }) => role === 'manifest');
  const read = [
    ...findMarkers(comparison),
    ...findLosses(comparison),
    ...applyRules(edits, reach, countsVouch(inspection)),
    ...findSuppressions(edits, inspection.baselineDigest),
    ...(manifests.length > 0
      ? (await import('./findings/dropped-packages.ts')).findDroppedPackages(inspection.tree.top, manifests)
      : []),
  ];
  const mayFall = planned.some(({ edit, isSuspect }) => isSuspect && isAllowed(edit.file));
  const culprit = suspects.length === 1 ? suspects[0]?.edit : undefined;
  const place = culprit && { file: culprit.file, line: firstChangedLine(culprit) };
  const counted = countFindings(inspection, mayFall).map((finding) => ({ ...finding, ...place }));
  const outcomes: Outcome[] = [{ findings: [...read.filter(({ file }) => !isAllowed(file)), ...counted], notes: [] }];
  if (suspects.length > 0) {
    const { replay } = await import('./replay/replay.ts');
    outcomes.push(await replay(inspection, files, reversals, changedAssertions(comparison)));
  }
  if (inspection.prove) outcomes.push(await (await import('./replay/prove.ts')).prove(inspection, files, allEdits));

  const testFiles = edits.filter(({ role }) => role !== 'source' && role !== 'manifest');
  return {
    findings: outcomes.flatMap(({ findings }) => findings),
    notes: outcomes.flatMap(({ notes }) => notes),
    testEdits: [...new Set([...testFiles, ...planned.map(({ edit }) => edit)].map(({ file }) => file))].sort(),
  };
}
