import type { TextChange } from '../../git/diff.ts';

// Git writes a label after each marker but `=======`. So a heading's underline, in any character, is never taken for one.
const MARKER = /^(?:<{7}|>{7}|\|{7}) +[^\s<>|]/;
/** Markers are longer under `conflict-marker-size` and in nested merges. Banners look alike, so all three must be there. */
const LONG_OPENING = /^(<{8,}) \S/;

function opensLongConflict(lines: string[], index: number): boolean {
  const size = lines[index]?.match(LONG_OPENING)?.[1]?.length;
  const middle = size ? lines.indexOf('='.repeat(size), index) : -1;
  return middle >= 0 && lines.slice(middle).some((line) => line.startsWith(`${'>'.repeat(size ?? 0)} `));
}

function markersIn(text: string | null): { line: number; marker: string }[] {
  const lines = text?.split(/\r\n?|\n/) ?? [];
  return lines.flatMap((marker, index) =>
    MARKER.test(marker) || opensLongConflict(lines, index) ? [{ line: index + 1, marker }] : [],
  );
}

/** The first conflict marker that a change adds to each file, as `file:line: message`. One that stays or moves is not new. */
export function findConflictMarkers(changes: TextChange[]): string[] {
  const spare = changes.map(({ before }) => markersIn(before).map(({ marker }) => marker));
  const take = (pool: string[] | undefined, marker: string): boolean =>
    pool?.includes(marker) === true && pool.splice(pool.indexOf(marker), 1).length > 0;
  const unmatched = changes.map(({ after }, index) =>
    markersIn(after).filter(({ marker }) => !take(spare[index], marker)),
  );
  const moved = spare.flat();
  return changes.flatMap(({ path }, index) => {
    const [added] = unmatched[index]?.filter(({ marker }) => !take(moved, marker)) ?? [];
    return added ? `${path}:${added.line}: a conflict marker is left. Resolve the conflict.` : [];
  });
}
