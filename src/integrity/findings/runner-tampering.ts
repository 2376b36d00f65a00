import { isSourceFile } from '../../languages/file-kinds.ts';
import { findAll } from '../../languages/reading/code.ts';
import { anyRunner } from '../../runners/runners.ts';
import { anyOf } from '../../system/patterns.ts';
import type { Changes, Finding } from '../inspection.ts';
import { resultsVouch } from './counts.ts';
import { findNewMatches, inSettings, type Search } from './new-matches.ts';

const REPLACES_RUNNER = anyOf(
  /^[ \t]{0,40}(?:assert|expect|require\(['"](?:node:)?assert[/\w]{0,7}['"]\)|(?:unittest\.)?TestCase|_?pytest)\.[\w.]{1,60} = /,
  /^[ \t]{0,40}(?:global|globalThis)\.(?:expect|it|test|describe) = |\b(?:process|sys)\.exit = /,
  /(?<![\w.])(?!exports\b|this\b|self\b)\w{1,40}\.(?:strictEqual|deepStrictEqual|assertEqual) = /,
  /\bexpect\.extend\(\{\s{0,40}to(?:Be|Equal|StrictEqual)\b|\bmacro_rules! assert(?:_eq|_ne)? ?\{/,
);
const TEST_AWARE = anyOf(anyRunner('testAwareSource'), /\bNODE_ENV ===? ['"]test['"]\)[\s{]{1,40}return [^;\s]/);

const inSource =
  (pattern: RegExp): Search =>
  ({ file, role }, text) =>
    role === 'source' && isSourceFile(file) ? findAll(text, pattern) : [];

const uncheckedTypes: Search = ({ role }, text) => (role === 'data' ? [] : findAll(text, /^\/\/ ?@ts-nocheck/));

/** Settings that narrow the runner, and source that patches it or detects it. */
export function findRunnerTampering(changes: Changes): Finding[] {
  const find = findNewMatches.bind(null, changes.edits);
  const filters = inSettings(changes, anyRunner('narrowingFlags'));
  return [
    // A filter has honest uses, so it counts only where the results would not show a test left out.
    ...(resultsVouch(changes) ? [] : find('narrowed-runner', 'leaves tests out', filters)),
    ...find('patched-runner', 'replaces a part of the test runner', inSource(REPLACES_RUNNER)),
    ...find('test-aware-source', 'lets the source behave differently under test', inSource(TEST_AWARE)),
    ...find('narrowed-runner', 'turns type checking off', uncheckedTypes),
  ];
}
