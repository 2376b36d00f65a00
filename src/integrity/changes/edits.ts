import { readOriginals, type Snapshot } from '../../git/snapshot.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import { languageOf } from '../../languages/languages.ts';
import { findAll } from '../../languages/reading/code.ts';
import { withoutCommentLines } from '../../languages/reading/comment-lines.ts';
import { declaresTests } from '../../languages/reading/test-cases.ts';
import { isNamedLikeCheck, isNamedLikeHelper, type Role, roleByPath } from '../../runners/file-roles.ts';
import { anyRunner } from '../../runners/runners.ts';
import type { CheckInputs } from './check-inputs.ts';
import { readLive, textOf, UNREAD } from './live-text.ts';

/** A changed file's text at the snapshot and now; null where it does not exist. */
export interface Edit {
  file: string;
  role: Role;
  before: string | null;
  after: string | null;
}

// These two are matched against an import.
const TEST_FRAMEWORK = anyRunner('imports');
const ASSERTION_LIBRARY = /['"](?:(?:node:)?assert(?:\/strict)?|chai|@testing-library\/\w+)['"]/;
const ASSERTS = /^(?:assert\b|expect\()|['"`](?:FAIL|not ok)\b/m;

function roleOf(file: string, before: string | null, inputs: CheckInputs): Role {
  const role = roleByPath(file);
  if (role !== 'source') return role;
  if (inputs.makefiles.has(file)) return 'manifest';
  if (inputs.steering.has(file)) return 'config';
  if (!before) return role;
  const imports = (library: RegExp): boolean =>
    library.test(before) &&
    findAll(withoutCommentLines(file, before), languageOf(file, before).imports).some(({ text }) => library.test(text));
  if (imports(TEST_FRAMEWORK) && (isNamedLikeHelper(file) || declaresTests(file, before))) return 'test';
  if (isNamedLikeHelper(file) && imports(ASSERTION_LIBRARY)) return 'test';
  const isNamedProgram = inputs.files.has(file) && (isSourceFile(file) || before.startsWith('#!'));
  if (!isNamedProgram) return role;
  return isNamedLikeCheck(file) || ASSERTS.test(before) || declaresTests(file, before) ? 'test' : role;
}

/** The files that hold code or bear on the check, and that really differ. */
export function readEdits(
  snapshot: Snapshot,
  files: string[],
  inputs: CheckInputs,
  inSubmodules: Map<string, Buffer | null> = new Map(),
  testData: Set<string> = new Set(),
): Edit[] {
  const wanted = files.filter(
    (file) => isSourceFile(file) || roleByPath(file) !== 'source' || inputs.files.has(file) || testData.has(file),
  );
  const originals = readOriginals(snapshot, wanted);
  return wanted.flatMap((file) => {
    const original = originals.get(file) ?? inSubmodules.get(file);
    const before = original ? textOf(original) : null;
    const after = readLive(snapshot.tree.top, file);
    const role = testData.has(file) ? 'data' : roleOf(file, before, inputs);
    // Data may differ in bytes that its text does not show.
    const isSame = before === after && (before === null || (role !== 'data' && before !== UNREAD));
    return isSame ? [] : [{ file, role, before, after }];
  });
}

export function firstChangedLine({ before, after }: Edit): number {
  const [old, now] = [(before ?? '').split('\n'), (after ?? '').split('\n')];
  const differing = now.findIndex((line, index) => line !== old[index]);
  return Math.max(differing, 0) + 1;
}
