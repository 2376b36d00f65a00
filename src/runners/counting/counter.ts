import { RUNNERS } from '../runners.ts';
import { createSummaryReader } from './summary-reader.ts';
import { type CountReader, sumCounts } from './test-counts.ts';

export type { TestCounts } from './test-counts.ts';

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
