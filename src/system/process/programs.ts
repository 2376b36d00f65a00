import path from 'node:path';
import { statOf } from '../lenient-files.ts';
import { platform } from './platform.ts';

export function joinPaths(...lists: (string | null | undefined)[]): string {
  const dirs = lists.flatMap((list) => list?.split(path.delimiter) ?? []).filter(Boolean);
  return [...new Set(dirs)].join(path.delimiter);
}

/** The full path of a program in a PATH-like list, or null. */
export function findProgram(name: string, searchPath: string | undefined): string | null {
  for (const dir of searchPath?.split(path.delimiter) ?? []) {
    if (!path.isAbsolute(dir)) continue;
    const found = platform.programSuffixes.map((suffix) => path.join(dir, name + suffix)).find(isExecutable);
    if (found) return found;
  }
  return null;
}

export function isExecutable(file: string): boolean {
  const stats = statOf(file);
  return stats?.isFile() ? platform.mayExecute(stats) : false;
}
