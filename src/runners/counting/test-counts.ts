export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

type Field = keyof TestCounts | 'total';

/** The words that runners put beside a number. The first that fits decides. What a filter left out is not counted. */
const WORDS: [Field, RegExp][] = [
  ['skipped', /^(?:tests? )?(?:skip|todo|pending|xfail|expected fail|known fail|ignored|excluded)/],
  ['skipped', /^(?:did not run|not run|incomplete|omissions)/],
  ['failed', /^(?:tests? )?(?:fail|errors?(?!s? occurred)|cancelled|interrupted|timed out|unexpected success)/],
  ['passed', /^(?:tests? )?(?:x?pass|succeeded|flaky)/],
  ['total', /^(?:total|(?:doc)?test|runs|example|spec)/],
];
const WORD_FIRST = /(?<word>[a-z]+(?: [a-z]+)?)[:=]? *(?<count>\d+)(?=[,.)]|$| \})/g;
const NUMBER_FIRST = /\b(?<count>\d+) (?<word>[a-z]+(?: [a-z]+){0,2})/g;
const IS_WORD_FIRST = /[a-z][:=] *\d+[,)]|^[#ℹ] /;
/** "(2 flaky)" and "(3 steps)" repeat or divide what is counted before them. */
const ASIDE = /(?<=passed|failed|ignored) \(\d[^()]*\)/g;

export const noTests = (): TestCounts => ({ passed: 0, failed: 0, skipped: 0 });

export function addCounts(a: TestCounts, b: TestCounts): TestCounts {
  return { passed: a.passed + b.passed, failed: a.failed + b.failed, skipped: a.skipped + b.skipped };
}

/** Reads `3 passed, 1 failed` or `Tests run: 4, Failures: 1`. Where passes are not stated, they are the rest. */
export function readTotals(summary: string): TestCounts {
  const text = summary
    .toLowerCase()
    .replace(ASIDE, '')
    .replace(/ out of (\d+)/, ', $1 total');
  const read: Partial<Record<Field, number>> = {};
  for (const { groups } of text.matchAll(IS_WORD_FIRST.test(text) ? WORD_FIRST : NUMBER_FIRST)) {
    const field = WORDS.find(([, pattern]) => pattern.test(groups?.word ?? ''))?.[0];
    if (field) read[field] = (read[field] ?? 0) + Number(groups?.count);
  }
  const { failed = 0, skipped = 0, total = 0 } = read;
  return { passed: read.passed ?? Math.max(0, total - failed - skipped), failed, skipped };
}

export interface CountReader {
  /** Takes whole, clean lines. */
  read(lines: string): void;
  /** Null when no runner was recognised. */
  total(): TestCounts | null;
}

export function sumCounts(all: (TestCounts | null)[]): TestCounts | null {
  const known = all.filter((counts) => counts !== null);
  return known.length > 0 ? known.reduce(addCounts) : null;
}
