import { isAccepted, nameTests, type StoredCheck } from '../../check/result.ts';
import { loadReport, saveReport } from '../../check/saved-report.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';
import { beyond, failuresOf } from '../../runners/results/test-report.ts';

/** A run's last check, as the baseline of the next turn. A red one may have stopped before the older failures. */
export function nextBaseline(project: Project, { id, baseline, lastCheck }: Run): StoredCheck | null {
  if (!lastCheck || lastCheck.partial) return null;
  if (isAccepted(lastCheck)) return lastCheck;
  const last = loadReport(project, lastCheck);
  // A file that does not load has not reached its tests.
  const reached = new Set(last?.tests.filter(({ name }) => name !== '').map(({ file }) => file));
  const unreached = beyond(failuresOf(loadReport(project, baseline)), failuresOf(last)).filter(
    ({ file }) => !reached.has(file),
  );
  if (unreached.length === 0) return lastCheck;
  const tests = [...(last?.tests ?? []), ...unreached];
  const report = { runners: [], canSelect: false, ...last, tests, isComplete: false };
  return {
    ...lastCheck,
    failing: nameTests(failuresOf(report)),
    reportName: saveReport(project, `${id}-left`, report),
  };
}
