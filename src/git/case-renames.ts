import { diffIndex, pathsOf } from './diff.ts';
import { isConfigOn } from './git.ts';

export function foldCase(file: string): string {
  return file.normalize().toLowerCase();
}

/**
 * The renames that change only the case of a name, as old name and new, where the new one is among `files`.
 * A case-blind disk still finds the file by its old name, so only the index shows that this name is gone.
 */
export function findCaseRenames(top: string, head: string, files: string[]): [from: string, to: string][] {
  if (!isConfigOn(top, 'core.ignoreCase')) return [];
  const gone = new Set(pathsOf(diffIndex(top, head).filter(({ to }) => !to)));
  const present = new Map(files.filter((file) => !gone.has(file)).map((file) => [foldCase(file), file]));
  return [...gone].flatMap((from) => {
    const to = present.get(foldCase(from));
    return to === undefined ? [] : [[from, to]];
  });
}
