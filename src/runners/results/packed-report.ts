import type { TestReport, TestResult } from './test-report.ts';

/** Neighbours with the same file and outcome. */
type Series = [file: string, outcome: TestResult['outcome'], names: string[]];

/** A report as it is stored. It has no messages, which may hold a secret. */
export interface PackedReport extends Omit<TestReport, 'tests'> {
  series: Series[];
}

export function packReport({ tests, ...rest }: TestReport): PackedReport {
  const series: Series[] = [];
  for (const { file, name, outcome } of tests) {
    const last = series.at(-1);
    if (last?.[0] === file && last[1] === outcome) last[2].push(name);
    else series.push([file, outcome, [name]]);
  }
  return { ...rest, series };
}

export function unpackReport({ series, ...rest }: PackedReport): TestReport {
  return { ...rest, tests: series.flatMap(([file, outcome, names]) => names.map((name) => ({ file, name, outcome }))) };
}
