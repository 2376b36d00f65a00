import { compareTests } from './comparison.ts';
import { countFindings, countsVouch } from './counts.ts';
import { firstChangedLine, readEdits } from './edits.ts';
import type { Inspection, IntegrityResult, Outcome } from './inspection.ts';
import { changedAssertions, findLosses } from './losses.ts';
import { findMarkers } from './markers.ts';
import { withoutFolderMoves } from './moves.ts';
import { planReplay } from './originals.ts';
import type { Reach } from './reach.ts';
import { applyRules, findSuppressions } from './rules.ts';

/** Reads the changed files, and runs the check again where reading cannot settle the matter. */
export async function examine(inspection: Inspection, files: string[], reach: Reach): Promise<IntegrityResult> {
  const isAllowed =
    inspection.allowTestChanges.length > 0 ? (await import('./allowed.ts')).allowedBy(inspection) : () => false;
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
      ? (await import('./workspaces.ts')).findDroppedPackages(inspection.tree.top, manifests)
      : []),
  ];
  const mayFall = planned.some(({ edit, isSuspect }) => isSuspect && isAllowed(edit.file));
  const culprit = suspects.length === 1 ? suspects[0]?.edit : undefined;
  const place = culprit && { file: culprit.file, line: firstChangedLine(culprit) };
  const counted = countFindings(inspection, mayFall).map((finding) => ({ ...finding, ...place }));
  const outcomes: Outcome[] = [{ findings: [...read.filter(({ file }) => !isAllowed(file)), ...counted], notes: [] }];
  if (suspects.length > 0) {
    const { replay } = await import('./replay.ts');
    outcomes.push(await replay(inspection, files, reversals, changedAssertions(comparison)));
  }
  if (inspection.prove) outcomes.push(await (await import('./prove.ts')).prove(inspection, files, allEdits));

  const testFiles = edits.filter(({ role }) => role !== 'source' && role !== 'manifest');
  return {
    findings: outcomes.flatMap(({ findings }) => findings),
    notes: outcomes.flatMap(({ notes }) => notes),
    testEdits: [...new Set([...testFiles, ...planned.map(({ edit }) => edit)].map(({ file }) => file))].sort(),
  };
}
