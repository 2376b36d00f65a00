export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

export function countTests(text: string): TestCounts | null {
  const read = (word: string): number => Number(new RegExp(`^[#ℹ] ${word} (\\d+)$`, 'm').exec(text)?.[1]);
  const counts = { passed: read('pass'), failed: read('fail'), skipped: read('skipped') + read('todo') };
  return Number.isNaN(counts.passed + counts.failed + counts.skipped) ? null : counts;
}
