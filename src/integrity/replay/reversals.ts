import { git, splitNul } from '../../git/git.ts';
import { isTestFile } from '../../languages/file-kinds.ts';
import { type Code, readCode, replaceSpans, tokensIn } from '../../languages/reading/code.ts';
import { embeddedTests, graftTests } from '../../languages/reading/embedded-tests.ts';
import { isSelfContained, onlyAddsTests } from '../changes/additions.ts';
import { testsOf, versionsOf } from '../changes/comparison.ts';
import type { Edit } from '../changes/edits.ts';
import { withoutLiftedMarks } from '../changes/expected-failures.ts';
import { UNREAD } from '../changes/live-text.ts';
import { graftSettings } from '../changes/manifests.ts';
import { carryRenames, type Departure, importsAreOutdated } from '../changes/renames.ts';
import type { Changes } from '../inspection.ts';
import type { Version } from './try-versions.ts';

/** How a replay takes back one edit. */
export interface Reversal {
  edit: Edit;
  /** Where it is written: the edit's file, or the one that its tests moved to. */
  file: string;
  version: Version;
  /** Whether the edit could have turned a failure into a pass. Without one such edit there is no replay. */
  isSuspect: boolean;
}

export const isSettings = ({ edit }: Reversal): boolean => edit.role === 'config' || edit.role === 'manifest';

interface Context extends Changes {
  /** Where there were no tests, whatever is added for the first ones cannot have weakened any. */
  isFirstSuite: boolean;
}

function addsFirstTests({ baselineCounts, snapshot: { tree }, edits, comparison }: Changes): boolean {
  if (baselineCounts?.passed || baselineCounts?.failed || testsOf(comparison.before).length > 0) return false;
  if (testsOf(comparison.after).length === 0 && !edits.some(({ role }) => role === 'test')) return false;
  const committed = tree.head ? splitNul(git(tree.top, ['ls-tree', '-r', '-z', '--name-only', tree.head])) : [];
  return ![...committed, ...Object.keys(tree.files)].some(isTestFile);
}

function reverseAddition(edit: Edit, { comparison, inputs, isFirstSuite }: Context): Reversal | null {
  const { file, role } = edit;
  const isEmptyModule = file.endsWith('.py') && edit.after?.trim() === '';
  if (role === 'data' || inputs.files.has(file) || isEmptyModule || isFirstSuite) return null;
  const tests = comparison.after.get(file);
  return { edit, file, version: null, isSuspect: !tests || !isSelfContained(tests) };
}

function reverseTest(edit: Edit, { comparison, nameChanges }: Context): Reversal {
  const { before, after } = versionsOf(comparison, edit);
  if (!before || !after || edit.before === UNREAD)
    return { edit, file: edit.file, version: 'original', isSuspect: true };
  const departed = before.tests.flatMap((test): Departure[] => {
    const successor = comparison.successors.get(test);
    return successor && successor.file !== after.file ? [[test, successor]] : [];
  });
  const text = carryRenames(withoutLiftedMarks(before, comparison), after.code, nameChanges, departed);
  // A moved test that needs the new imports is replayed in its new place, for which they are written.
  const file = importsAreOutdated(before.code, after.code, nameChanges) ? after.file : edit.file;
  const isSuspect = edit.after === null || !onlyAddsTests(before, after);
  return { edit, file, version: text === edit.before && file === edit.file ? 'original' : { text }, isSuspect };
}

/** The new source with the tests that stood inside the old. */
function reverseEmbedded(edit: Edit, { edits, comparison, nameChanges }: Context): Reversal | null {
  const { before, after } = versionsOf(comparison, edit);
  if (!after) return null;
  const { file } = after;
  if (file !== edit.file && edits.find((other) => other.file === file)?.before !== null) return null;
  const { text } = after.code;
  if (!before) return { edit, file, version: { text: graftTests(file, text, '') }, isSuspect: false };
  // Tests that left unchanged went with their code, and would not compile here.
  const departed = before.tests.filter((test) => {
    const successor = comparison.successors.get(test);
    return successor?.body === test.body && successor.file !== file;
  });
  const remaining = replaceSpans(before.code.text, departed, () => '');
  const grafted = graftTests(file, text, carryRenames(readCode(edit.file, remaining), after.code, nameChanges));
  const inTests = (code: Code) => embeddedTests(file, code.text).flatMap((region) => tokensIn(code, region));
  const standing = new Set(embeddedTests(file, text).map((region) => region.text));
  const keepsExamples = embeddedTests(file, grafted).every((region) => !region.isExample || standing.has(region.text));
  const isSuspect = !(keepsExamples && onlyAddsTests(before, after, inTests));
  return grafted === text ? null : { edit, file, version: { text: grafted }, isSuspect };
}

function reverseManifest(edit: Edit, { inputs, isFirstSuite }: Context): Reversal | null {
  // A new package brings its own scripts; new settings for pytest alone govern the old tests too.
  const keepAdded = (edit.before === null && !/\.(?:toml|cfg)$|vite\./.test(edit.file)) || isFirstSuite;
  const text = graftSettings(edit, inputs, keepAdded);
  return text === null ? null : { edit, file: edit.file, version: { text }, isSuspect: true };
}

/** What turns the live tree into the new source with the original tests and settings. */
export function listReversals(changes: Changes): Reversal[] {
  const { edits } = changes;
  const context = { ...changes, isFirstSuite: addsFirstTests(changes) };
  const reverse = (edit: Edit): Reversal | null => {
    if (edit.role === 'source') return reverseEmbedded(edit, context);
    if (edit.role === 'manifest') return reverseManifest(edit, context);
    return edit.before === null ? reverseAddition(edit, context) : reverseTest(edit, context);
  };
  // New files come first, so that an original which moved to one of them overwrites it.
  const isNew = ({ before }: Edit): number => Number(before === null);
  return edits.toSorted((a, b) => isNew(b) - isNew(a)).flatMap((edit) => reverse(edit) ?? []);
}
