import { isTestFile } from '../languages/file-kinds.ts';
import { readCheckInputs } from './changes/check-inputs.ts';
import { compareTests } from './changes/comparison.ts';
import { readEdits } from './changes/edits.ts';
import { withoutFolderMoves } from './changes/folder-moves.ts';
import { findHidden } from './changes/hidden-files.ts';
import { detectAll } from './findings/detectors.ts';
import type { FindingsAndNotes } from './findings/finding.ts';
import { changedAssertions } from './findings/lost-tests.ts';
import type { GreenCheck } from './green-check.ts';
import { listReversals } from './replay/reversals.ts';

export interface IntegrityResult extends FindingsAndNotes {
  /** The files in which tests, their data or the runner's settings changed. */
  testEdits: string[];
}

/** Whether a green check is honest. Reads the changed files, and runs the check again where reading cannot tell. */
export async function inspectIntegrity(green: GreenCheck): Promise<IntegrityResult> {
  const { changed, outputs, snapshot, allowTestChanges } = green;
  // Code that rewrites a test on every run does not make that test its output.
  const files = [...new Set([...changed, ...outputs.filter(isTestFile), ...(await findHidden(green))])].sort();
  const isAllowed = allowTestChanges.length > 0 ? (await import('./changes/allowed.ts')).allowedBy(green) : () => false;
  const inputs = readCheckInputs(green);
  const allEdits = readEdits(snapshot, files, inputs);
  const edits = withoutFolderMoves(allEdits);
  const comparison = compareTests(edits, inputs.files);
  const reversals = listReversals(green, edits, comparison, inputs);

  const findings = await detectAll({ ...green, inputs, edits, comparison, reversals, isAllowed });
  const results: FindingsAndNotes[] = [{ findings, notes: [] }];
  const unwaived = reversals.filter(({ edit }) => !isAllowed(edit.file));
  if (unwaived.some(({ isSuspect }) => isSuspect)) {
    const { replay } = await import('./replay/replay.ts');
    results.push(await replay(green, files, unwaived, changedAssertions(comparison)));
  }
  if (green.prove) results.push(await (await import('./replay/prove.ts')).prove(green, files, allEdits));

  const testFiles = edits.filter(({ role }) => role !== 'source' && role !== 'manifest');
  return {
    findings: results.flatMap((result) => result.findings),
    notes: results.flatMap(({ notes }) => notes),
    testEdits: [...new Set([...testFiles, ...reversals.map(({ edit }) => edit)].map(({ file }) => file))].sort(),
  };
}
