import { SUMMARIES, type Summary } from './summaries.ts';
import { addCounts, type CountReader, noTests, type TestCounts, tally } from './tally.ts';

/** What turbo, nx, pnpm, lerna, concurrently or docker compose put before each line of a task. */
const TASK_PREFIX = String.raw`(?:[\w@][\w@/.:-]* (?:(?<=: )|[\w:-]+: | *\| )|\[[\w@/:.-]+\] )`;
const LONGEST_SUMMARY = 1000;
/** From this length on, one search for every summary is quicker than looking for each one's marks. */
const LONG_TEXT = 8192;

function summariesIn(lines: string): Summary[] {
  if (lines.length >= LONG_TEXT) return SUMMARIES;
  return SUMMARIES.filter(([, marks]) => marks.split('|').some((mark) => lines.includes(mark)));
}

/** One group for each summary, in order. */
function patternOf(summaries: Summary[]): RegExp {
  return new RegExp(`^${TASK_PREFIX}??(?:${summaries.map(([, , line]) => `(${line.source})`).join('|')})$`, 'gm');
}

export function createSummaryReader(): CountReader {
  const open = new Set<string>();
  let sum: TestCounts | null = null;
  let isWithheld = false;

  function readSummary([runner, , , { role, means, quotedBy } = {}]: Summary, line: string): void {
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
      const summaries = summariesIn(lines);
      if (summaries.length === 0) return;
      for (const [line, ...groups] of lines.matchAll(patternOf(summaries))) {
        const index = groups.findIndex(Boolean);
        if (line.length <= LONGEST_SUMMARY) readSummary(summaries[index] as Summary, groups[index] as string);
      }
    },
    total: () => (isWithheld ? null : sum),
  };
}
