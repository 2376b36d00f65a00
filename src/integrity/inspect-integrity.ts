import { isTestFile } from '../languages/file-kinds.ts';
import { readCheckInputs } from './changes/check-inputs.ts';
import { compareTests } from './changes/comparison.ts';
import { readEdits } from './changes/edits.ts';
import { withoutFolderMoves } from './changes/folder-moves.ts';
import { findHidden } from './changes/hidden-files.ts';
import { readNameChanges } from './changes/name-changes.ts';
import { readSubmodules } from './changes/submodules.ts';
import { findTestData } from './changes/test-data.ts';
import { noteUnread } from './changes/written.ts';
import { detectAll } from './findings/detectors.ts';
import { discountProof, findHints } from './hints/hints.ts';
import type { Finding, FindingsAndNotes, GreenCheck, Proof } from './inspection.ts';
import type { Proved } from './proof/evidence.ts';
import { demandProof, findProof } from './proof/find-proof.ts';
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
  const nested = readSubmodules(green.snapshot, green.tree, green.changed);
  // A test that the check itself rewrites is still compared, or source could rewrite it unseen.
  const unreported = [...outputs.filter(isTestFile), ...findHidden(green), ...nested.submoduleOriginals.keys()];
  const files = [...new Set([...changed, ...unreported])].sort();
  const isAllowed = allowTestChanges.length > 0 ? (await import('./changes/allowed.ts')).allowedBy(green) : () => false;
  const inputs = readCheckInputs(green.check, green.tree.top);
  const allEdits = readEdits(snapshot, files, inputs, nested.submoduleOriginals, findTestData(green, files));
  const edits = withoutFolderMoves(allEdits);
  const comparison = compareTests(edits, inputs.files);
  const nameChanges = readNameChanges(
    comparison.before.size + comparison.after.size > 0 ? edits : [],
    green.tree,
    green.baselineDigest,
  );
  const changes = { ...green, ...nested, files, inputs, edits, comparison, nameChanges, isAllowed };
  const reversals = listReversals(changes);

  const results: FindingsAndNotes[] = [{ findings: detectAll(changes, reversals), notes: noteUnread(edits) }];
  // What runs the check in a copy is large, and most stops do without it.
  const unwaived = reversals.filter(({ edit }) => !isAllowed(edit.file));
  const needsReplay = unwaived.some(({ isSuspect }) => isSuspect);
  const replayed = needsReplay ? await (await import('./replay/replay.ts')).replay(changes, unwaived) : {};
  const doubted = reversals.filter(({ isSuspect, edit }) => isSuspect && (!replayed.holds || isAllowed(edit.file)));
  const proved: Proved =
    green.prove || green.wantsProof ? await findProof(changes, allEdits, doubted) : { proven: null, turnedGreen: [] };
  results.push(replayed, green.prove ? demandProof(proved) : {});

  const hints = findHints(changes);
  const testFiles = edits.filter(({ role }) => role !== 'source' && role !== 'manifest');
  return {
    findings: results.flatMap(({ findings = [] }) => findings),
    notes: results.flatMap(({ notes = [] }) => notes),
    testEdits: [...new Set([...testFiles, ...reversals.map(({ edit }) => edit)].map(({ file }) => file))].sort(),
    ranAgain: needsReplay || proved.ranAgain === true,
    proof: discountProof(changes, proved, hints),
    hints,
  };
}
