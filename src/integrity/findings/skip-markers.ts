import { findAll } from '../../languages/reading/code.ts';
import { type TestFile, titleOf } from '../../languages/reading/test-cases.ts';
import { type Comparison, testsOf } from '../changes/comparison.ts';
import type { Finding } from '../inspection.ts';
import { findingAt } from '../inspection.ts';

/** Written for a platform or as a plan, these are no news on a new test. */
const OUTRIGHT_SKIP =
  /^(?:(?:it|test|describe)\.skip|x(?:it|test|describe)|(?:mark|unittest)\.skip|@Disabled|@Ignore)$/;

function findSkips({ after, successors }: Comparison): Finding[] {
  const originals = new Map([...successors].map(([original, successor]) => [successor, original]));
  const reported = new Set<object>();
  return testsOf(after).flatMap((test) => {
    const original = originals.get(test);
    if (original?.skips.length) return [];
    const marker = test.skips.find(({ text }) => original || OUTRIGHT_SKIP.test(text));
    if (!marker || reported.has(marker)) return [];
    reported.add(marker);
    const message = `the test ${titleOf(test)} is now skipped (${marker.text.replace(/[(: ]+$/, '')})`;
    return [findingAt('skipped-test', test, message, marker.start)];
  });
}

function findFocus({ before, after }: Comparison): Finding[] {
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

/** Tests that are newly skipped or focused. */
export function findMarkers(comparison: Comparison): Finding[] {
  return [...findSkips(comparison), ...findFocus(comparison)];
}
