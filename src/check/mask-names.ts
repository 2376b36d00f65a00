import type { TestReport } from '../runners/results/test-report.ts';
import { mask } from '../secrets/span.ts';
import { findVariableValues, type Variables } from '../secrets/variables.ts';

/**
 * A test may be named after a setting, and names are stored. Only the values of real secrets are masked here, since a
 * masked name can no longer be tolerated, and a made-up token in a name is in the project's source anyway.
 */
export function maskNames(report: TestReport, env: Variables): TestReport {
  if (report.tests.every(({ name }) => findVariableValues(name, env).length === 0)) return report;
  const tests = report.tests.map((test) => ({ ...test, name: mask(test.name, findVariableValues(test.name, env)) }));
  return { ...report, tests };
}
