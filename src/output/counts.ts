import { createEventReader } from './event-reader.ts';
import { createSummaryReader } from './summary-reader.ts';
import { addCounts, type TestCounts } from './tally.ts';
import { createTapReader } from './tap-reader.ts';

export type { TestCounts } from './tally.ts';

/** Something that every line worth reading holds, so that the others cost one quick search. */
const WORTH_READING =
  /\d (?:pass|fail|skip|todo|pend|test|exam|spec|runs|asser|known|filt|flaky|inter|did not|desel|x[fp]a|warn|err)|[Tt]ests?(?::| {2}| run| ran| pass| summ| are)|No test|[#ℹ] [pfcst{]|ok [\d ]|1\.\.\d|PASS|FAIL|SKIP|=== RUN|OK \(|! +- F|\((?:Skipp|Disabl)|no test|"Action"/g;

export interface Counter {
  read(lines: string): void;
  /** The sum over all runners, or null if none was recognised. */
  total(): TestCounts | null;
}

export function createCounter(): Counter {
  const summaries = createSummaryReader();
  const tap = createTapReader();
  const events = createEventReader();

  function readLine(line: string): void {
    if (tap.read(line)) return;
    const runner = summaries.read(line);
    if (runner === undefined) events.read(line);
    else if (runner === 'node') tap.discard();
  }

  return {
    read(lines) {
      WORTH_READING.lastIndex = 0;
      for (let hit = WORTH_READING.exec(lines); hit; hit = WORTH_READING.exec(lines)) {
        const end = lines.indexOf('\n', hit.index);
        readLine(lines.slice(lines.lastIndexOf('\n', hit.index) + 1, end < 0 ? undefined : end));
        WORTH_READING.lastIndex = end < 0 ? lines.length : end;
      }
    },
    total() {
      const found = [summaries.total(), tap.total(), ...events.totals()].filter((counts) => counts !== null);
      return found.length > 0 ? found.reduce(addCounts) : null;
    },
  };
}
