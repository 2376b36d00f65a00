import { addCounts, noTests, type TestCounts } from './tally.ts';

const PLAN = /^1\.\.(\d+)(?: *#.*)?$/;
const POINT = /^(not )?ok (\d+)(?: |$)/;
const DIRECTIVE = /(?<!\\)# *(?:skip|todo)\b/i;

export interface TapReader {
  /** Returns whether the line was TAP. */
  read(line: string): boolean;
  /** Forgets the current stream, because its runner also printed a summary. */
  discard(): void;
  total(): TestCounts | null;
}

/** Counts the test points of each TAP stream that has as many as its plan says. */
export function createTapReader(): TapReader {
  let sum: TestCounts | null = null;
  let counts = noTests();
  let points = 0;
  let plan: number | undefined;

  const total = (): TestCounts | null => (plan === points ? addCounts(sum ?? noTests(), counts) : sum);

  function discard(): void {
    counts = noTests();
    points = 0;
    plan = undefined;
  }

  function startStream(): void {
    sum = total();
    discard();
  }

  function readPoint(line: string, number: number, failed: boolean): void {
    if (number === 1 && (points > 0 || plan === 0)) startStream();
    if (number !== points + 1) return;
    points = number;
    if (DIRECTIVE.test(line)) counts.skipped++;
    else counts[failed ? 'failed' : 'passed']++;
  }

  return {
    read(line) {
      const point = POINT.exec(line);
      if (point) readPoint(line, Number(point[2]), point[1] !== undefined);
      const planned = point ? null : PLAN.exec(line);
      if (planned && plan !== undefined) startStream();
      if (planned) plan = Number(planned[1]);
      return point !== null || planned !== null;
    },
    discard,
    total,
  };
}
