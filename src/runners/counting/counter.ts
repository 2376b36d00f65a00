import { RUNNERS } from '../runners.ts';
import { addCounts, type CountReader, noTests, readTotals, sumCounts, type TestCounts } from './test-counts.ts';

/** What turbo, nx, pnpm, lerna, concurrently or docker compose put before each line of a task. */
export const TASK_PREFIX: string = String.raw`(?:[\w@][\w@/.:-]* (?:(?<=: )|[\w:-]+: | *\| )|\[[\w@/:.-]+\] )`;
const LONGEST_SUMMARY = 1000;
const SUMMARIES = RUNNERS.flatMap(({ name, summaries = [] }) => summaries.map((each) => ({ runner: name, ...each })));
/** One group for each summary, in order. */
const GROUPS = SUMMARIES.map(({ line }) => `(${line.source})`).join('|');
const ANY_SUMMARY = new RegExp(`^${TASK_PREFIX}??(?:${GROUPS})$`, 'gm');

export function isSummary(line: string): boolean {
  return line.length <= LONGEST_SUMMARY && line.search(ANY_SUMMARY) === 0;
}

function createSummaryReader(): CountReader {
  const open = new Set<string>();
  let sum: TestCounts | null = null;

  function readSummary(index: number, line: string): void {
    const { runner, role, means, quotedBy } = SUMMARIES[index] as (typeof SUMMARIES)[number];
    if (quotedBy && open.has(quotedBy)) return;
    if ((role === 'follows' || role === 'amends') && !open.has(runner)) return;
    if (role === 'opens') open.add(runner);
    if (role === 'closes') open.delete(runner);
    if (means === null) return;
    const counts = readTotals(means ?? line);
    sum = addCounts(sum ?? noTests(), counts);
    if (role === 'amends') sum.passed = Math.max(0, sum.passed - counts.failed - counts.skipped);
  }

  return {
    read(lines) {
      for (const [line, ...groups] of lines.matchAll(ANY_SUMMARY)) {
        const index = groups.findIndex(Boolean);
        if (line.length <= LONGEST_SUMMARY) readSummary(index, groups[index] as string);
      }
    },
    total: () => sum,
  };
}

/** Adds up the tests of every runner in a command's output. */
export function createCounter(): CountReader {
  const readers = [createSummaryReader(), ...RUNNERS.flatMap((runner) => runner.createReaders?.() ?? [])];
  return {
    read(lines) {
      for (const reader of readers) reader.read(lines);
    },
    total: () => sumCounts(readers.map((reader) => reader.total())),
  };
}
