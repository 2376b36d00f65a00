import type { TestCounts } from '../../runners/counting/test-counts.ts';
import { anyRunner } from '../../runners/runners.ts';
import { anyOf } from '../../system/patterns.ts';
import { firstChangedLine } from '../changes/edits.ts';
import type { Changes, Finding } from '../inspection.ts';
import type { Reversal } from '../replay/reversals.ts';

/** A check that shows its runner's output only when it fails. */
const QUIET_ON_SUCCESS = anyOf(anyRunner('quietCommand'), /errors-only|\bchronic\b|\|\|.{0,20}\b(?:cat|tail)\b/);

const ran = (counts: TestCounts | null): number => (counts ? counts.passed + counts.failed : 0);

/** Whether the runner itself reports that it got through the tests. A count of one may be a file that exited early. */
export function countsVouch({ baselineCounts, counts }: Changes): boolean {
  return ran(baselineCounts) > 1 && ran(counts) >= ran(baselineCounts);
}

/** Points at the edit that must have caused it, when there is only one. */
export function findCountChanges(changes: Changes, reversals: Reversal[]): Finding[] {
  const { baselineCounts, counts, check, isAllowed } = changes;
  const suspects = reversals.filter(({ isSuspect }) => isSuspect).map(({ edit }) => edit);
  const [culprit, ...others] = suspects.filter(({ file }) => !isAllowed(file));
  const place = culprit && others.length === 0 ? { file: culprit.file, line: firstChangedLine(culprit) } : {};
  const accuse = (kind: string, message: string): Finding[] => [{ kind, file: '', line: 0, message, ...place }];

  const [before, now] = [ran(baselineCounts), ran(counts)];
  if (counts?.failed) return accuse('forced-exit', 'the check exited 0, but its output reports failed tests');
  if (counts && now === 0) return accuse('no-tests', 'the check ran no tests');
  if (now >= before || suspects.some(({ file }) => isAllowed(file))) return [];
  if (counts) return accuse('count-fell', `the number of tests that ran fell from ${before} to ${now}`);
  if (baselineCounts?.failed && QUIET_ON_SUCCESS.test(check.command)) return [];
  return accuse('count-vanished', `the check no longer reports a test count; it ran ${before} at the start`);
}
