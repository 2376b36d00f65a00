import fs from 'node:fs';
import path from 'node:path';
import { isSourceFile } from '../languages/test-files.ts';
import { decodeText, unlessMissing } from '../system/files.ts';
import { folderOf } from './layout.ts';
import type { ModuleMap } from './modules.ts';

/** A source larger than this is generated, and is not searched for imports or tests. */
const MAX_SOURCE_BYTES = 4 * 1024 * 1024;

/** Finds sources by their stem: the path as an import writes it, without extension or `/index`. */
export interface SourceIndex {
  packages: Set<string>;
  at(stem: string): string[];
  endingIn(stem: string): string[];
  inFolder(folder: string): string[];
  read(file: string): string;
}

export function stemOf(file: string): string {
  const bare = isSourceFile(file) ? file.slice(0, file.lastIndexOf('.')) : file;
  return bare.replace(/(?:^|\/)(?:index|__init__|mod)$|\/$|^\.\/?$/, '');
}

export function lastSegment(stem: string): string {
  return stem.slice(stem.lastIndexOf('/') + 1);
}

/** The grouping is built at the first look-up, since most changes are settled before any. */
function lookUpBy(files: string[], keyOf: (file: string) => string): (key: string) => string[] {
  let groups: Map<string, string[]> | undefined;
  return (wanted) => {
    if (!groups) {
      groups = new Map();
      for (const file of files.filter(isSourceFile)) {
        const key = keyOf(file);
        if (!groups.get(key)?.push(file)) groups.set(key, [file]);
      }
    }
    return groups.get(wanted) ?? [];
  };
}

export function indexSources({ root, files, packages }: Pick<ModuleMap, 'root' | 'files' | 'packages'>): SourceIndex {
  const named = lookUpBy(files, (file) => lastSegment(stemOf(file)));
  const endings = new Map<string, string[]>();
  return {
    packages,
    at: lookUpBy(files, stemOf),
    inFolder: lookUpBy(files, folderOf),
    endingIn(stem) {
      const matches =
        endings.get(stem) ?? named(lastSegment(stem)).filter((file) => `/${stemOf(file)}`.endsWith(`/${stem}`));
      endings.set(stem, matches);
      return matches;
    },
    read(file) {
      const absolute = path.join(root, file);
      const stats = unlessMissing(() => fs.lstatSync(absolute));
      return stats?.isFile() && stats.size <= MAX_SOURCE_BYTES ? decodeText(fs.readFileSync(absolute)) : '';
    },
  };
}
