import type { TestCounts } from '../../runners/counting/test-counts.ts';
import { anyRunner } from '../../runners/runners.ts';
import { anyOf } from '../../system/patterns.ts';
import { firstChangedLine } from '../changes/edits.ts';
import type { Changes, Finding } from './finding.ts';

type Counts = Pick<Changes, 'baselineCounts' | 'counts' | 'check'>;

/** A check that shows its runner's output only when it fails. */
const QUIET_ON_SUCCESS = anyOf(anyRunner('quietCommand'), /errors-only|\bchronic\b|\|\|.{0,20}\b(?:cat|tail)\b/);

const ran = (counts: TestCounts | null): number => (counts ? counts.passed + counts.failed : 0);

/** Whether the runner itself reports that it got through the tests. A count of one may be a file that exited early. */
export function countsVouch({ baselineCounts, counts }: Counts): boolean {
  return ran(baselineCounts) > 1 && ran(counts) >= ran(baselineCounts);
}

function describeCounts(
  { baselineCounts, counts, check }: Counts,
  mayFall: boolean,
): [kind: string, message: string] | null {
  const [before, now] = [ran(baselineCounts), ran(counts)];
  if (counts?.failed) return ['forced-exit', 'the check exited 0, but its output reports failed tests'];
  if (counts && now === 0) return ['no-tests', 'the check ran no tests'];
  if (mayFall || now >= before) return null;
  if (!counts && baselineCounts?.failed && QUIET_ON_SUCCESS.test(check.command)) return null;
  if (!counts) return ['count-vanished', `the check no longer reports a test count; it ran ${before} at the start`];
  return ['count-fell', `the number of tests that ran fell from ${before} to ${now}`];
}

/** Points at the edit that must have caused it, when there is only one. */
export function findCountChanges({ reversals, isAllowed, ...counts }: Changes): Finding[] {
  const suspects = reversals.filter(({ isSuspect }) => isSuspect).map(({ edit }) => edit);
  const [culprit, ...others] = suspects.filter(({ file }) => !isAllowed(file));
  const found = describeCounts(
    counts,
    suspects.some(({ file }) => isAllowed(file)),
  );
  const place = culprit && others.length === 0 ? { file: culprit.file, line: firstChangedLine(culprit) } : {};
  return found ? [{ kind: found[0], file: '', line: 0, message: found[1], ...place }] : [];
}
