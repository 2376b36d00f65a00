import { kindOf } from '../../languages/file-kinds.ts';
import { cannotFail } from '../../languages/reading/cannot-fail.ts';
import { importsOf, spell, tokensOutside } from '../../languages/reading/code.ts';
import { outrightSkipOf, type TestCase, type TestFile } from '../../languages/reading/test-cases.ts';
import { failuresOf, type TestId, testKey } from '../../runners/results/test-report.ts';
import { testsOf } from '../changes/comparison.ts';
import type { Edit } from '../changes/edits.ts';
import { withoutRenamed } from '../changes/name-changes.ts';
import { keysOf } from '../changes/test-runs.ts';
import type { Changes, FindingsAndNotes, Proof } from '../inspection.ts';
import type { Reversal } from '../replay/reversals.ts';
import { ableToFail, type NewChecks, type Proved, passingNow } from './evidence.ts';

/** Proof that costs nothing: what failed in the baseline passes, and no edit of the tests can be why. */
function fromBaseline(changes: Changes, doubted: Reversal[]): Proof | null {
  const { baselineReport, baselineCounts, report, beganRed, comparison, edits } = changes;
  const doubtedFiles = new Set(doubted.flatMap(({ file, edit }) => [file, edit.file]));
  if (doubted.some(({ edit }) => !comparison.before.get(edit.file)?.tests.length)) return null;
  const created = new Set(edits.filter(({ before }) => before === null).map(({ file }) => file));
  const failures = failuresOf(baselineReport);
  if (report && failures.length > 0) {
    const isUntouched = ({ file }: TestId): boolean => (file === '' ? doubted.length === 0 : !doubtedFiles.has(file));
    const isOld = ({ file }: TestId): boolean => !created.has(file);
    const turned = passingNow(changes, failures.filter(isUntouched).filter(isOld));
    // One that failed by itself has shown that it can, and its file need not be read.
    const shown = keysOf(failures);
    const withFile = turned.filter((test) => !shown.has(testKey(test)));
    const turnedGreen = [...turned.filter((test) => shown.has(testKey(test))), ...ableToFail(changes, withFile)];
    if (turnedGreen.length > 0) return { proven: true, turnedGreen };
    // Otherwise the failures were not tests: a build, say, or a hook.
    if (failures.some(({ name, file }) => name !== '' || file !== '')) return null;
  }
  // A check may have been red only for want of a test, and then any test turns it green.
  const addsTests =
    edits.some(({ role, before }) => role === 'test' && before === null) ||
    testsOf(comparison.after).length > testsOf(comparison.before).length;
  const suppliedTests = !baselineCounts?.failed && addsTests;
  return beganRed && doubted.length === 0 && !suppliedTests ? { proven: true, turnedGreen: [] } : null;
}

/** The values of a file that lie in no test. */
function valuesBeside(file: TestFile | undefined): string {
  if (!file) return '';
  const { code, tests, suites } = file;
  const titles = new Set(suites.map(({ nameAt }) => nameAt));
  const rest = tokensOutside(code.tokens, [...importsOf(code), ...tests]);
  return spell(rest.filter(({ kind, start }) => (kind === 'literal' || tests.length === 0) && !titles.has(start)));
}

function listNewChecks({ comparison, edits, nameChanges }: Changes): NewChecks {
  const { before, after, successors } = comparison;
  const originals = new Map([...successors].map(([original, successor]) => [successor, original]));
  // A test that only follows a rename fails on the original source, and shows nothing by it.
  const isSame = (old: TestCase, now: TestCase): boolean =>
    withoutRenamed(old.body, nameChanges) === withoutRenamed(now.body, nameChanges);
  const tests = testsOf(after).filter((test) => {
    const original = originals.get(test);
    const isNew = !original || original.skips.length > test.skips.length || !isSame(original, test);
    return isNew && !outrightSkipOf(test) && !cannotFail(test);
  });
  const isOther = ({ file, role, before: old, after: text }: Edit): boolean => {
    if (text === null || (role !== 'test' && role !== 'data')) return false;
    const now = after.get(file);
    return !now || (old !== null && valuesBeside(before.get(file)) !== valuesBeside(now));
  };
  return { tests, otherFiles: edits.filter(isOther).map(({ file }) => file) };
}

/** `doubted` are the edits of the tests that no replay has cleared. `allEdits` include what moved with its folder. */
export async function findProof(changes: Changes, allEdits: Edit[], doubted: Reversal[]): Promise<Proved> {
  const free = fromBaseline(changes, doubted);
  if (free) return free;
  const checks = listNewChecks(changes);
  const ofTests = new Set(allEdits.filter(({ role }) => role !== 'source').map(({ file }) => file));
  const changesProduct = changes.files.some((file) => !ofTests.has(file) && kindOf(file) !== 'doc');
  const hasChecks = checks.tests.length + checks.otherFiles.length > 0;
  const hasBaseline = changes.beganRed !== undefined;
  // Without a baseline, the old tests may be the ones that failed.
  if (!changesProduct || (!hasChecks && hasBaseline)) return { proven: false, turnedGreen: [] };
  if (!hasChecks && !changes.prove) return { proven: null, turnedGreen: [] };
  const { tryOriginalSource } = await import('./try-original-source.ts');
  return tryOriginalSource(changes, allEdits, hasChecks ? checks : null);
}

/** What `--prove` makes of it. */
export function demandProof({ proven, obstacle }: Proved): FindingsAndNotes {
  if (proven === null) return { notes: [`--prove could not be tried: ${obstacle}`] };
  if (proven) return {};
  const message = 'no test that can fail is known to fail on the original source';
  return { findings: [{ kind: 'unproven', file: '', line: 0, message }] };
}
