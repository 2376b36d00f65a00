import { changedPaths, fileState, readTree, type Tree } from '../../git/tree.ts';

/** What one run of the check did to the files. */
export interface Writes {
  changed: string[];
  /** Those of `changed` that did not exist before. */
  created: string[];
  /** The files after it. */
  tree: Tree | null;
}

export function writesSince(before: Tree | null, known: string[] = []): Writes {
  const tree = before && readTree(before.top, before);
  if (!before || !tree) return { changed: [], created: [], tree };
  const changed = changedPaths(before, tree, known);
  const created = changed.filter((file) => !fileState(before, file) && fileState(tree, file)?.added);
  return { changed, created, tree };
}

/**
 * The check's own output, from two runs with no edit between them: what both changed, and a new file that the second
 * wrote again. When both create files, as with reports named after the time, it is all of those. A formatter's or a
 * generator's edits are not among them, since its second run changes nothing.
 */
export function ownOutput(first: Writes, second: Writes): string[] {
  const stat = ({ tree }: Writes, file: string): string | undefined => (tree ? fileState(tree, file)?.stat : undefined);
  const created =
    first.created.length > 0 && second.created.length > 0
      ? [...first.created, ...second.created]
      : first.created.filter((file) => stat(first, file) !== stat(second, file));
  const changedFirst = new Set(first.changed);
  return [...new Set([...second.changed.filter((file) => changedFirst.has(file)), ...created])];
}
