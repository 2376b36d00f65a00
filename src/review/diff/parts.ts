import type { Snapshot } from '../../git/snapshot.ts';
import { betweenCharacters } from '../../output/cut.ts';
import type { Env } from '../../project/paths.ts';
import { charsOf, type Diff, type FileDiff, OVER_THE_LIMIT, readDiff } from './read-diff.ts';

/** About 60,000 tokens, which leaves room in a context of 128,000. */
const PART_CHARS = 200_000;
const MAX_DIFF_CHARS = 4 * PART_CHARS;
/** A half-done fix often shows only in the unchanged lines around it. */
const WIDE = { context: 40, wholeUpTo: 400, numbered: true, maxChars: PART_CHARS, maxMisfits: 1 };
const NARROW = { context: 8, wholeUpTo: 0, numbered: true, maxChars: MAX_DIFF_CHARS, maxMisfits: 10 };

/** The diff with wide context if that fits one call, and with less if not. */
export function readForReview(snapshot: Snapshot, files: string[], secrets: Env): Diff {
  const wide = readDiff(snapshot, files, { ...WIDE, secrets });
  return wide.unread.some(({ why }) => why === OVER_THE_LIMIT)
    ? readDiff(snapshot, files, { ...NARROW, secrets })
    : wide;
}

/** A file's diff in pieces that each fit a part, cut between lines where it has any. */
function* piecesOf(diff: FileDiff): Generator<FileDiff> {
  const room = PART_CHARS - charsOf({ ...diff, body: '' });
  let rest = diff.body;
  while (rest.length > room) {
    const lineEnd = rest.lastIndexOf('\n', room - 1) + 1;
    const end = lineEnd > room / 2 ? lineEnd : betweenCharacters(rest, room);
    yield { ...diff, body: rest.slice(0, end) };
    rest = rest.slice(end);
  }
  yield { ...diff, body: rest };
}

/** What each call is shown. A file is split only if it is larger than a part. */
export function splitIntoParts(shown: FileDiff[]): FileDiff[][] {
  const parts: FileDiff[][] = [[]];
  let room = PART_CHARS;
  for (const piece of shown.flatMap((diff) => [...piecesOf(diff)])) {
    if (charsOf(piece) > room) {
      parts.push([]);
      room = PART_CHARS;
    }
    parts.at(-1)?.push(piece);
    room -= charsOf(piece);
  }
  return parts;
}
