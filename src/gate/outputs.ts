import { changedPaths, fileState, type Tree } from '../git/tree.ts';

/** What one run of the check did to the files. */
export interface Writes {
  changed: string[];
  /** Those of `changed` that did not exist before. */
  created: string[];
}

export function writesOf(before: Tree | null, after: Tree | null, known: string[]): Writes {
  if (!before || !after) return { changed: [], created: [] };
  const changed = changedPaths(before, after, known);
  return { changed, created: changed.filter((file) => !fileState(before, file) && fileState(after, file)?.added) };
}

/**
 * The check's own output, from two runs with no edit between them: what both changed, and what they created if the
 * second wrote files too, as when a report is named after the time. A formatter's edits are not among them, since
 * its second run changes nothing.
 */
export function ownOutput(first: Writes, second: Writes, rewritten: (file: string) => boolean): string[] {
  const twice = new Set(first.changed);
  const created = second.created.length > 0 ? [...first.created, ...second.created] : first.created.filter(rewritten);
  return [...new Set([...second.changed.filter((file) => twice.has(file)), ...created])];
}
