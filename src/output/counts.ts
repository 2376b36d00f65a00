import { createEventReader } from './runners/event-reader.ts';
import { createSummaryReader } from './runners/summary-reader.ts';
import { type CountReader, sumCounts } from './runners/tally.ts';
import { createTapReader } from './runners/tap-reader.ts';

export type { TestCounts } from './runners/tally.ts';

/** Adds up the tests of every runner in a command's output. */
export function createCounter(): CountReader {
  const readers = [createSummaryReader(), createTapReader(), createEventReader()];
  return {
    read(lines) {
      for (const reader of readers) reader.read(lines);
    },
    total: () => sumCounts(readers.map((reader) => reader.total())),
  };
}
