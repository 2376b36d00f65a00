import { failuresOf, type TestReport } from '../runners/results/test-report.ts';

/** Why a red check with this report cannot end `no-new-failures`, whichever tests are known. Completes "… because". */
export function whyNotTolerated(report: TestReport | null): string | null {
  if (!report) return 'the check reports no results for each test';
  if (!report.canSelect) return 'its runner cannot be told to go on, so a failure would hide the rest of the command';
  if (failuresOf(report).some(({ name }) => name === '')) return 'a test file fails as a whole, which hides its tests';
  if (!report.isComplete) return 'a runner stopped early, crashed, or failed for a reason that is no test';
  return report.tests.some(({ outcome }) => outcome === 'passed') ? null : 'no test passed';
}
