import { SUMMARIES, type Summary } from './summaries.ts';
import { addCounts, noTests, type TestCounts, tally } from './tally.ts';

/** What turbo, nx, pnpm, concurrently or docker compose put before each line of a task. */
const TASK_PREFIX = /^(?:[\w@/.-]+(?::[\w-]+)*: |[\w@/.-]+ [\w:-]+: |\[[\w@/:.-]+\] |[\w.-]+ +\| )/;
const LONGEST_SUMMARY = 400;

const RULES = SUMMARIES.map((summary) => ({ ...summary, line: new RegExp(`^(?:${summary.line.source})$`) }));

function findRule(line: string): [Summary, line: string] | undefined {
  for (const text of new Set([line, line.replace(TASK_PREFIX, '')])) {
    const rule = RULES.find((candidate) => candidate.line.test(text));
    if (rule) return [rule, text];
  }
  return undefined;
}

export interface SummaryReader {
  /** Returns the runner whose line it is. */
  read(line: string): string | undefined;
  total(): TestCounts | null;
}

/** Adds up the summaries of every runner in a command. */
export function createSummaryReader(): SummaryReader {
  const open = new Set<string>();
  let sum: TestCounts | null = null;

  function add(counts: TestCounts, amends: boolean): void {
    sum = addCounts(sum ?? noTests(), counts);
    if (amends) sum.passed = Math.max(0, sum.passed - counts.failed - counts.skipped);
  }

  return {
    read(line) {
      const found = line.length <= LONGEST_SUMMARY ? findRule(line.trimEnd()) : undefined;
      if (!found) return undefined;
      const [{ runner, line: pattern, role, means, quotedBy }, text] = found;
      if (quotedBy && open.has(quotedBy)) return undefined;
      if ((role === 'follows' || role === 'amends') && !open.has(runner)) return undefined;
      if (role === 'opens') open.add(runner);
      if (role === 'closes') open.delete(runner);
      const stated = means === undefined ? text : text.replace(pattern, means);
      if (stated !== '') add(tally(stated), role === 'amends');
      return runner;
    },
    total: () => sum,
  };
}
