import { addCounts, type CountReader, noTests, type TestCounts } from './test-counts.ts';

const AVA_LINE = /^ {2}(?:(✔) .*|(\d+) tests? failed|\d+ (?:tests? passed|passing .*))$/gm;

/** After a failure AVA does not say how many tests passed, so their ticks are counted. */
export function createAvaReader(): CountReader {
  let sum: TestCounts | null = null;
  let ticks = 0;
  return {
    read(lines) {
      for (const [, tick, failed] of lines.matchAll(AVA_LINE)) {
        if (failed) sum = addCounts(sum ?? noTests(), { passed: ticks, failed: Number(failed), skipped: 0 });
        ticks = tick ? ticks + 1 : 0;
      }
    },
    total: () => sum,
  };
}
