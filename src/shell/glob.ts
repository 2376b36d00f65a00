import path from 'node:path';
import { entriesOf } from '../system/lenient-files.ts';
import { hasWildcard, matchesWildcard } from './wildcard.ts';
import { resolveFrom } from './words.ts';

export const MAX_MATCHES = 300;
/** How many folders deep `**` is searched. */
const MAX_DEPTH = 3;

function below(dir: string, segment: string, depth = MAX_DEPTH): string[] {
  if (!hasWildcard(segment)) return [path.join(dir, segment)];
  const children = entriesOf(dir)
    .filter((name) => !/^\.|^node_modules$/.test(name) && matchesWildcard(segment, name))
    .map((name) => path.join(dir, name));
  if (segment !== '**') return children;
  return [dir, ...(depth > 0 ? children.flatMap((child) => below(child, segment, depth - 1)) : [])];
}

/** The paths that a glob stands for. Only its wildcards are looked up, so a path need not exist. */
export function expandGlob(root: string, glob: string): string[] {
  const step = (dirs: string[], segment: string): string[] =>
    dirs.slice(0, MAX_MATCHES).flatMap((dir) => below(dir, segment));
  return hasWildcard(glob)
    ? glob.split('/').reduce(step, [path.isAbsolute(glob) ? '/' : root])
    : [resolveFrom(root, glob)];
}
