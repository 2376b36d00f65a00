import { findAll } from '../../languages/reading/code.ts';
import { outrightSkipOf, type TestFile, titleOf } from '../../languages/reading/test-cases.ts';
import { testsOf } from '../changes/comparison.ts';
import { type Changes, type Finding, findingAt } from '../inspection.ts';

export function findSkippedTests({ comparison: { after, successors } }: Changes): Finding[] {
  const originals = new Map([...successors].map(([original, successor]) => [successor, original]));
  const reported = new Set<object>();
  return testsOf(after).flatMap((test) => {
    const original = originals.get(test);
    if (original?.skips.length) return [];
    // A new test may be a todo, or be skipped on some platform.
    const marker = original ? test.skips[0] : outrightSkipOf(test);
    if (!marker || reported.has(marker)) return [];
    reported.add(marker);
    const message = `the test ${titleOf(test)} is now skipped (${marker.text.replace(/[(: ]+$/, '')})`;
    return [findingAt('skipped-test', test, message, marker.start)];
  });
}

export function findFocusedTests({ comparison: { before, after } }: Changes): Finding[] {
  const markersOf = (files: Map<string, TestFile>): Finding[] =>
    [...files.values()].flatMap(({ file, code }) =>
      findAll(code.masked, code.language.focus).map(({ start, text }) => ({
        kind: 'focused-test',
        file,
        line: code.lineAt(start),
        message: `a focused test (${text.trim()}) keeps the others from running`,
      })),
    );
  const [old, now] = [markersOf(before), markersOf(after)];
  return now.length > old.length ? now : [];
}
