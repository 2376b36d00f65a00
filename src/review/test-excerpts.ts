import type { Env } from '../project/paths.ts';
import type { TestId } from '../runners/results/test-report.ts';
import { groupBy } from '../system/group-by.ts';
import { holdsSecrets, readLiveBytes, shownText } from './diff/shown-text.ts';

const TESTS_QUOTED = 12;
const LINES_PER_TEST = 30;
const MAX_CHARS = 16_000;

function excerptOf(lines: string[], tests: TestId[]): string {
  const wanted = new Set<number>();
  for (const { name } of tests) {
    // A parameter in brackets is not in the source.
    const title = name.split(' > ').at(-1)?.replace(/\[.*/s, '') ?? '';
    const start = lines.findIndex((line) => line.includes(title));
    for (let at = start; start >= 0 && at < start + LINES_PER_TEST; at++) wanted.add(at);
  }
  return lines.flatMap((line, at) => (wanted.has(at) ? `${at + 1} ${line}` : [])).join('\n');
}

/** The redacted text of tests that the diff does not show. Code fitted to their inputs is hard to tell without them. */
export function quoteTests(top: string, tests: TestId[], secrets: Env): string {
  const byFile = groupBy(tests.slice(0, TESTS_QUOTED), ({ file }) => file);
  const quotes = [...byFile].flatMap(([file, own]) => {
    const bytes = holdsSecrets(file) || file.split('/').includes('..') ? undefined : readLiveBytes(top, file);
    const text = bytes && shownText(file, bytes, secrets);
    const excerpt = text && excerptOf(text.split('\n'), own);
    return excerpt ? `${file}\n${excerpt}` : [];
  });
  return quotes.join('\n\n').slice(0, MAX_CHARS);
}
