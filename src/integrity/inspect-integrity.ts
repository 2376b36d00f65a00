import { isTestFile } from '../languages/file-kinds.ts';
import { readCheckInputs } from './changes/check-inputs.ts';
import { compareTests } from './changes/comparison.ts';
import { readEdits } from './changes/edits.ts';
import { withoutFolderMoves } from './changes/folder-moves.ts';
import { findHidden } from './changes/hidden-files.ts';
import { detectAll } from './findings/detectors.ts';
import type { Finding, FindingsAndNotes, GreenCheck, Proof } from './inspection.ts';
import { listReversals } from './replay/reversals.ts';

export interface IntegrityResult extends Required<FindingsAndNotes> {
  /** The files in which tests, their data or the runner's settings changed. */
  testEdits: string[];
  /** Whether the check ran again, in a copy. */
  ranAgain: boolean;
  proof: Proof;
  /** Signs that the work was not done, each too weak to be a finding alone. */
  hints: Finding[];
}

/** Whether a green check is honest. Reads the changed files, and runs the check again where reading cannot tell. */
export async function inspectIntegrity(green: GreenCheck): Promise<IntegrityResult> {
  const { changed, outputs, snapshot, allowTestChanges } = green;
  // A test that the check itself rewrites is still compared, or source could rewrite it unseen.
  const files = [...new Set([...changed, ...outputs.filter(isTestFile), ...findHidden(green)])].sort();
  const isAllowed = allowTestChanges.length > 0 ? (await import('./changes/allowed.ts')).allowedBy(green) : () => false;
  const inputs = readCheckInputs(green.check, green.tree.top);
  const allEdits = readEdits(snapshot, files, inputs);
  const edits = withoutFolderMoves(allEdits);
  const changes = { ...green, files, inputs, edits, comparison: compareTests(edits, inputs.files), isAllowed };
  const reversals = listReversals(changes);

  const results: FindingsAndNotes[] = [{ findings: detectAll(changes, reversals) }];
  // What runs the check in a copy is large, and most stops do without it.
  const unwaived = reversals.filter(({ edit }) => !isAllowed(edit.file));
  if (unwaived.some(({ isSuspect }) => isSuspect)) {
    results.push(await (await import('./replay/replay.ts')).replay(changes, unwaived));
  }
  if (green.prove) results.push(await (await import('./replay/prove.ts')).prove(changes, allEdits));

  const testFiles = edits.filter(({ role }) => role !== 'source' && role !== 'manifest');
  return {
    findings: results.flatMap(({ findings = [] }) => findings),
    notes: results.flatMap(({ notes = [] }) => notes),
    testEdits: [...new Set([...testFiles, ...reversals.map(({ edit }) => edit)].map(({ file }) => file))].sort(),
    ranAgain: results.length > 1,
    proof: { proven: null, turnedGreen: [] },
    hints: [],
  };
}
