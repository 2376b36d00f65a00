import { SUMMARIES, type Summary } from './summaries.ts';
import { addCounts, type CountReader, noTests, type TestCounts, tally } from './tally.ts';

/** What turbo, nx, pnpm, lerna, concurrently or docker compose put before each line of a task. */
const TASK_PREFIX = String.raw`(?:[\w@][\w@/.:-]{0,80}(?:(?<=:) | [\w:-]{1,40}: | {1,40}\| )|\[[\w@/:.-]{1,80}\] )`;
/** One group for each summary, in the table's order. */
const ANY_SUMMARY = `^${TASK_PREFIX}??(?:${SUMMARIES.map(({ line }) => `(${line.source})`).join('|')}) ?$`;
const LONGEST_SUMMARY = 1000;

export function createSummaryReader(): CountReader {
  const pattern = new RegExp(ANY_SUMMARY, 'gm');
  const open = new Set<string>();
  let sum: TestCounts | null = null;
  let isWithheld = false;

  function readSummary({ runner, role, means, quotedBy }: Summary, line: string): void {
    if (quotedBy && open.has(quotedBy)) return;
    if ((role === 'follows' || role === 'amends') && !open.has(runner)) return;
    if (role === 'opens') open.add(runner);
    if (role === 'closes') open.delete(runner);
    if (role === 'withholds') isWithheld = true;
    if (means === null) return;
    const counts = tally(means ?? line);
    sum = addCounts(sum ?? noTests(), counts);
    if (role === 'amends') sum.passed = Math.max(0, sum.passed - counts.failed - counts.skipped);
  }

  return {
    read(lines) {
      for (const [line, ...groups] of lines.matchAll(pattern)) {
        const index = groups.findIndex(Boolean);
        if (line.length <= LONGEST_SUMMARY) readSummary(SUMMARIES[index] as Summary, groups[index] as string);
      }
    },
    total: () => (isWithheld ? null : sum),
  };
}
