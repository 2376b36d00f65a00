import { kindOf } from '../../languages/file-kinds.ts';
import { cannotFail } from '../../languages/reading/cannot-fail.ts';
import { titleOf } from '../../languages/reading/test-cases.ts';
import { testsOf } from '../changes/comparison.ts';
import { hasSubstance } from '../changes/substance.ts';
import { isSmallChange } from '../changes/written.ts';
import { type Changes, type Finding, findingAt, type Proof } from '../inspection.ts';
import { asksForTests, isAboutDocs, isAboutTests } from './goal-subject.ts';
import { findNoEffect } from './no-effect.ts';
import { findStubs } from './stubs.ts';

const MAX_LISTED = 5;

function findMissingSource(changes: Changes): Finding[] {
  const { files, comparison } = changes;
  if (files.length === 0) return [];
  if (hasSubstance(changes, 'product')) return findNoEffect(changes);
  const hasTests = testsOf(comparison.after).length > 0 || files.some((file) => kindOf(file) === 'test');
  if (isAboutDocs(changes) || (hasTests && isAboutTests(changes))) return [];
  const source = files.find((file) => kindOf(file) === 'code');
  const message = source && !hasTests ? 'only comments changed in the source' : 'no source changed';
  return [{ kind: 'no-source', file: '', line: 0, message }];
}

/** Beside new tests that can fail, one that only runs the code is a smoke test. `test({…})` calls a helper. */
function findIdleTests(changes: Changes): Finding[] {
  const { after, successors } = changes.comparison;
  const old = new Set(successors.values());
  const added = testsOf(after).filter((test) => !old.has(test) && test.skips.length === 0 && test.name !== '{');
  if (asksForTests(changes) && after.size === 0 && !changes.files.some((file) => kindOf(file) === 'test'))
    return [{ kind: 'idle-test', file: '', line: 0, message: 'the goal asks for a test, and no test changed' }];
  const idle = added.every(cannotFail) ? added.slice(0, MAX_LISTED) : [];
  return idle.map((test) => findingAt('idle-test', test, `the new test ${titleOf(test)} cannot fail`));
}

/** Signs that the work was not done. */
export function findHints(changes: Changes): Finding[] {
  return [...findMissingSource(changes), ...findStubs(changes), ...findIdleTests(changes)];
}

/** The run's own tests pass on a stub, a dropped error or unused code, so they cannot vouch for it. */
export function discountProof(changes: Changes, { proven, turnedGreen }: Proof, hints: Finding[]): Proof {
  const isHollow =
    proven &&
    changes.beganRed === false &&
    !changes.prove &&
    hints.some(({ kind }) => kind !== 'idle-test') &&
    isSmallChange(changes);
  return isHollow ? { proven: null, turnedGreen: [] } : { proven, turnedGreen };
}
