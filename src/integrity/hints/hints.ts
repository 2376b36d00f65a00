import { kindOf } from '../../languages/file-kinds.ts';
import { cannotFail } from '../../languages/reading/cannot-fail.ts';
import { titleOf } from '../../languages/reading/test-cases.ts';
import { anyOf } from '../../system/patterns.ts';
import { testsOf } from '../changes/comparison.ts';
import { hasSubstance } from '../changes/substance.ts';
import { type Changes, type Finding, findingAt } from '../inspection.ts';
import { findStubs } from './stubs.ts';

// These two are matched against the goal's first clause: "Add sub(), with tests" asks for more than tests.
const ABOUT_DOCS =
  /\b(?:docs?|document(?:ation)?|docstrings?|[jt]sdocs?|javadocs?|godoc|readme|changelog|comments?|typos?|spelling|layout|format\w*|grammar|wording|licen[cs]e)\b/i;
const ABOUT_TESTS = anyOf(
  /^(?:[Tt]ests?|[Cc]over|\w+\(tests?\))(?!\w)/,
  /^\w+:? (?:[\w-]+ ){0,3}(?:[Tt]ests?|specs?|coverage)\b/,
  /^(?:\w+: )?(?:[Mm]ove|[Rr]ename|[Jj]oin|[Mm]erge|[Ss]plit|[Tt]idy|[Rr]efactor)\b.{0,200}\b(?:[Tt]est|specs?\b)/,
);
/** Where the first clause ends. In "Move and rename the tests" the verbs share one. */
const CLAUSE_END = /[,;\n]| with |(?<!^\w{1,20}) and /;
const MAX_LISTED = 5;

function findMissingSource(changes: Changes): Finding[] {
  const { files, goal = '', comparison } = changes;
  if (files.length === 0 || hasSubstance(changes, 'product')) return [];
  const [subject = ''] = goal.split(CLAUSE_END);
  const hasTests = testsOf(comparison.after).length > 0 || files.some((file) => kindOf(file) === 'test');
  if (ABOUT_DOCS.test(subject) || (hasTests && ABOUT_TESTS.test(subject))) return [];
  const source = files.find((file) => kindOf(file) === 'code');
  const message = source && !hasTests ? 'only comments changed in the source' : 'no source changed';
  return [{ kind: 'no-source', file: '', line: 0, message }];
}

/** Beside new tests that can fail, one that only runs the code is a smoke test. `test({…})` calls a helper. */
function findIdleTests({ comparison: { after, successors } }: Changes): Finding[] {
  const old = new Set(successors.values());
  const added = testsOf(after).filter((test) => !old.has(test) && test.skips.length === 0 && test.name !== '{');
  if (!added.every(cannotFail)) return [];
  return added
    .slice(0, MAX_LISTED)
    .map((test) => findingAt('idle-test', test, `the new test ${titleOf(test)} cannot fail`));
}

/** Signs that the work was not done. */
export function findHints(changes: Changes): Finding[] {
  return [findMissingSource, findStubs, findIdleTests].flatMap((find) => find(changes));
}
