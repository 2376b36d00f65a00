import { parseJson } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { idOf, type TestReport } from '../runners/results/test-report.ts';
import { pruneDir, readText, writeAtomic } from '../system/files.ts';
import type { StoredCheck } from './result.ts';

const REPORTS_KEPT = 200;

/** Keeps each test's outcome, and returns its name under `results/`. Null where it cannot: counts then stand in. */
export function saveReport(project: Project, stem: string, report: TestReport | null): string | null {
  if (!report) return null;
  const name = `${stem}.json`;
  const tests = report.tests.map((test) => ({ ...idOf(test), outcome: test.outcome }));
  try {
    writeAtomic(statePath(project, 'results', name), JSON.stringify({ ...report, tests }));
    pruneDir(statePath(project, 'results'), REPORTS_KEPT);
    return name;
  } catch {
    return null;
  }
}

export function loadReport(project: Project, check: StoredCheck | null): TestReport | null {
  if (!check?.reportName) return null;
  return (parseJson(readText(statePath(project, 'results', check.reportName)) ?? '') as TestReport | undefined) ?? null;
}
