import { createEventReader } from './event-reader.ts';
import { createSummaryReader } from './summary-reader.ts';
import { type CountReader, sumCounts } from './tally.ts';
import { createTapReader } from './tap-reader.ts';

export type { TestCounts } from './tally.ts';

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
