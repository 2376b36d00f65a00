import { type CountReader, noTests } from './test-counts.ts';

const FIELDS = { pass: 'passed', fail: 'failed', skip: 'skipped' } as const;

/**
 * Counts a line for each test, whose first group is pass, fail or skip. By default such runners name only failures, and
 * a count of those would seem to vanish once they are fixed. So nothing counts until `listsPasses` has matched.
 */
export function createTestLineReader(testLine: RegExp, listsPasses: RegExp): CountReader {
  const counts = noTests();
  let isComplete = false;
  return {
    read(lines) {
      isComplete ||= listsPasses.test(lines);
      for (const [, result = ''] of lines.matchAll(testLine))
        counts[FIELDS[result.toLowerCase() as keyof typeof FIELDS]]++;
    },
    total: () => (isComplete ? counts : null),
  };
}
