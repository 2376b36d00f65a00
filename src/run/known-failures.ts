import { loadReport } from '../check/saved-report.ts';
import type { Project } from '../project/paths.ts';
import { failuresOf, idOf, type TestId, type TestRequest } from '../runners/results/test-report.ts';
import { describeTest } from './report/wording.ts';
import type { Run } from './schema.ts';

export type Toleration = Pick<Run, 'allowKnownFailures' | 'mustPass'>;

export function matchesText(test: TestId, text: string): boolean {
  return describeTest(test).includes(text);
}

/** Those of a baseline's failures that may go on. That of a whole file never may, since it hides tests. */
export function tolerable(failures: TestId[], { allowKnownFailures, mustPass }: Toleration): TestId[] {
  if (!allowKnownFailures) return [];
  return failures.filter((test) => test.name !== '' && !mustPass.some((text) => matchesText(test, text))).map(idOf);
}

/** What every check of a run asks of its runners, so that its known failures hide no later step. */
export function tolerationOf(project: Project, run: Toleration & Pick<Run, 'baseline'>): TestRequest | undefined {
  if (!run.allowKnownFailures || run.baseline?.passed !== false) return undefined;
  const tolerated = tolerable(failuresOf(loadReport(project, run.baseline)), run);
  return tolerated.length > 0 ? { tolerated } : undefined;
}

/** The known failures to show, less those that an accepted check has seen fixed. */
export function knownFailuresOf(run: Run): TestId[] {
  const { baseline, lastCheck } = run;
  if (lastCheck?.tolerated) return lastCheck.failing;
  return !baseline || baseline.passed || lastCheck?.passed ? [] : tolerable(baseline.failing, run);
}

/** The baseline left nothing to turn green: it passed, or had only known failures and the check now has them too. */
export function beganGreen(run: Run): boolean {
  const { baseline, lastCheck } = run;
  if (!baseline || baseline.passed) return baseline !== null;
  return lastCheck?.tolerated === true && tolerable(baseline.failing, run).length === baseline.failing.length;
}
