import { isAccepted } from '../../check/result.ts';
import { beyond, type TestId } from '../../runners/results/test-report.ts';
import { knownFailuresOf } from '../known-failures.ts';
import type { Run } from '../schema.ts';
import { brief, describeTest, firstFew } from './wording.ts';

const NAMED = 3;
const NAME_CHARS = 90;

/** On one line, each in quotes. */
export function quoteTests(tests: TestId[]): string {
  const names = tests.map((test) => JSON.stringify(brief(describeTest(test), NAME_CHARS)));
  return firstFew(names, NAMED).join(', ');
}

/** What keeps the last check red: its failures but the known ones or, if there are no others, those. */
export function failingNow(run: Run): TestId[] {
  const failing = run.lastCheck && !isAccepted(run.lastCheck) ? run.lastCheck.failing : [];
  const fresh = beyond(failing, knownFailuresOf(run));
  return fresh.length > 0 ? fresh : failing;
}

/** The tests that a receipt names. */
export function testNotes(run: Run): string[] {
  const known = run.lastCheck?.tolerated ? knownFailuresOf(run) : [];
  return [
    ...(known.length > 0 ? [`Still failing, as before: ${quoteTests(known)}`] : []),
    ...(run.flaky.length > 0 ? [`Flaky: ${quoteTests(run.flaky)}`] : []),
  ];
}
