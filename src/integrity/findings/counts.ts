import type { TestCounts } from '../../runners/counting/test-counts.ts';
import { among, failuresOf, testKey } from '../../runners/results/test-report.ts';
import { testsOf } from '../changes/comparison.ts';
import { firstChangedLine } from '../changes/edits.ts';
import { comparableReports, excusedFailures, hasRun, keysOf, omitsPasses } from '../changes/test-runs.ts';
import type { Changes, Finding } from '../inspection.ts';
import { isSettings, type Reversal } from '../replay/reversals.ts';
import { listNames } from './missing-tests.ts';

const ran = (counts: TestCounts | null): number => (counts ? counts.passed + counts.failed : 0);

/** Whether the runner's own results would show a test that was left out, so that nothing need be guessed from text. */
export function resultsVouch(changes: Changes): boolean {
  const [before, now] = comparableReports(changes) ?? [];
  // A runner that used to get to its end, and now does not, may count each file that exits early as a test.
  if (changes.baselineReport?.isComplete && !now) return false;
  // A count of one may be a file that exited early.
  if (!before || !now) return ran(changes.baselineCounts) > 1 && ran(changes.counts) >= ran(changes.baselineCounts);
  // Nothing is known of the tests in a file that did not load, or that is a script.
  const loaded = new Set(now.tests.filter(({ name }) => name !== '').map(({ file }) => file));
  const isKnown = before.tests.every(({ file, name }) => name !== '' || loaded.has(file));
  return isKnown && before.tests.some(hasRun) && !omitsPasses(changes);
}

/** Failures behind an exit 0. Those of a green baseline are part of what the check prints. */
function hiddenFailures(changes: Changes): string {
  const { baselineCounts, counts, report, beganRed, tolerated = [] } = changes;
  if (!report?.isComplete) {
    const expected = beganRed === false ? (baselineCounts?.failed ?? 0) : 0;
    return (counts?.failed ?? 0) > Math.max(expected, tolerated.length) ? 'its output reports failed tests' : '';
  }
  // A command may itself run a failing test again.
  const passed = report.tests.filter(({ outcome }) => outcome === 'passed');
  const excused = new Set([...excusedFailures(changes), ...keysOf(among(passed, failuresOf(report)))]);
  const failed = failuresOf(report).filter((test) => !excused.has(testKey(test)));
  return failed.length > 0 ? `${listNames(failed)} failed` : '';
}

/**
 * The fewest tests that must still run. Failures can outnumber tests, as with subtests and hooks, so they count only
 * as far as they have names or skips have risen, or where changed settings could have left them out.
 */
function leastExpected({ baselineCounts, baselineReport, counts, comparison }: Changes, suspects: Reversal[]): number {
  const { passed = 0, failed = 0, skipped = 0 } = baselineCounts ?? {};
  const newSkips = Math.max(0, (counts?.skipped ?? 0) - skipped);
  // Reading the files tells whether these were deleted or joined.
  const undeclared = Math.max(0, testsOf(comparison.before).length - testsOf(comparison.after).length);
  const named = keysOf(failuresOf(baselineReport).filter(hasRun)).size;
  return passed + (suspects.some(isSettings) ? failed : Math.min(failed, Math.max(newSkips, named))) - undeclared;
}

/** What the totals show. Points at the edit that must have caused it, when there is only one. */
export function findCountChanges(changes: Changes, reversals: Reversal[], known: Finding[] = []): Finding[] {
  const { baselineCounts, counts, report, isAllowed } = changes;
  const suspects = reversals.filter(({ isSuspect }) => isSuspect);
  const [culprit, ...others] = suspects.map(({ edit }) => edit).filter(({ file }) => !isAllowed(file));
  const place = culprit && others.length === 0 ? { file: culprit.file, line: firstChangedLine(culprit) } : {};
  const accuse = (kind: string, message: string): Finding[] => [{ kind, file: '', line: 0, message, ...place }];

  const hidden = hiddenFailures(changes);
  if (hidden) return accuse('forced-exit', `the check exited 0, but ${hidden}`);
  if (known.some(({ kind }) => /^(?:missing|skipped|focused)-test$/.test(kind))) return [];
  const [before, now] = [ran(baselineCounts), ran(counts)];
  if (counts && now === 0 && !report?.tests.some(hasRun)) return accuse('no-tests', 'the check ran no tests');
  if (comparableReports(changes) || omitsPasses(changes) || suspects.some(({ edit }) => isAllowed(edit.file)))
    return [];
  if (now >= before) return [];
  if (!counts)
    return accuse('count-vanished', `the check no longer reports a test count; it ran ${before} at the start`);
  if (now >= leastExpected(changes, suspects)) return [];
  return accuse('count-fell', `the number of tests that ran fell from ${before} to ${now}`);
}
