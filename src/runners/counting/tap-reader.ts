import { type CountReader, noTests, sumCounts, type TestCounts } from './test-counts.ts';

/** A test point, a plan, or the start of the totals that some TAP producers add. Subtests are indented, and left out. */
const TAP_LINE = /^(?:(not )?ok (\d+)( .*)?|1\.\.(\d+)(?: *#.*)?|# (?:pass +\d+|\{ total: .*))$/gm;
const DIRECTIVE = /(?<!\\)# ?(?:skip|todo)\b/i;

/** Counts the points of each TAP stream that has as many as its plan says, and no totals of its own. */
export function createTapReader(): CountReader {
  let earlier: TestCounts | null = null;
  let counts = noTests();
  let points = 0;
  let plan: number | undefined;

  const total = (): TestCounts | null => sumCounts([earlier, plan === points ? counts : null]);

  function forgetStream(): void {
    counts = noTests();
    points = 0;
    plan = undefined;
  }

  function startStream(): void {
    earlier = total();
    forgetStream();
  }

  function readPoint(number: number, outcome: keyof TestCounts): void {
    if (number === 1 && (points > 0 || plan === 0)) startStream();
    if (number !== points + 1) return;
    points = number;
    counts[outcome]++;
  }

  function readPlan(planned: number): void {
    if (plan !== undefined || (points > 0 && points !== planned)) startStream();
    plan = planned;
  }

  return {
    read(lines) {
      for (const [, not, number, description = '', planned] of lines.matchAll(TAP_LINE)) {
        const result = not ? 'failed' : 'passed';
        if (number) readPoint(Number(number), DIRECTIVE.test(description) ? 'skipped' : result);
        else if (planned) readPlan(Number(planned));
        else forgetStream();
      }
    },
    total,
  };
}
