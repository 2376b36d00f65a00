import { preview } from '../../output/sanitize.ts';
import { matchesText } from '../../run/known-failures.ts';
import { failuresOf, type TestReport } from '../../runners/results/test-report.ts';
import { UsageError } from '../../system/errors.ts';

/** A mistyped `--must-pass` would let the very test that it means go on failing. */
export function refuseUnmatched(mustPass: string[], report: TestReport | null): void {
  // Without a report nothing is tolerated, and the test may be in a file that does not load yet.
  if (!report || failuresOf(report).some(({ name }) => name === '')) return;
  const unmatched = mustPass.find((text) => !report.tests.some((test) => matchesText(test, text)));
  if (unmatched === undefined) return;
  throw new UsageError(
    `--must-pass ${JSON.stringify(preview(unmatched))} matches no test of the check. Give a part of a test's file or name, in its own case. A new test must pass anyway.`,
  );
}
