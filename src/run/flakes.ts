import * as z from 'zod/mini';
import { testIds } from '../check/result.ts';
import { record, TESTS_IN_A_ROW } from '../project/events/record.ts';
import { defineFormat, readDerived, writeStored } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { distinct, type TestId } from '../runners/results/test-report.ts';
import { orAbsent } from '../system/lenient-files.ts';

const FLAKES_KEPT = 200;
const flakesFormat = defineFormat(z.object({ tests: testIds }));

const flakesPath = (project: Project): string => statePath(project, 'flaky.json');

/** The tests that have been flaky in any run of the project, as `nameTests` gives them. */
export function recallFlakes(project: Project): TestId[] {
  return readDerived(flakesPath(project), flakesFormat)?.tests ?? [];
}

/** A full disk must not change a verdict, so a failure to write is ignored. */
export function rememberFlakes(
  project: Project,
  flaky: TestId[],
  owner: { sessionId: string | null; runId: string },
): void {
  if (flaky.length === 0) return;
  record(project, { type: 'gate.flaky', ...owner, tests: flaky.slice(0, TESTS_IN_A_ROW) });
  const tests = distinct([...flaky, ...recallFlakes(project)]).slice(0, FLAKES_KEPT);
  orAbsent(() => writeStored(flakesPath(project), flakesFormat, { tests }));
}
