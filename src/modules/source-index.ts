import fs from 'node:fs';
import path from 'node:path';
import { isSourceFile } from '../languages/file-kinds.ts';
import type { SourceIndex } from '../languages/language.ts';
import { inAnyLanguage } from '../languages/languages.ts';
import { decodeText, unlessMissing } from '../system/files.ts';
import { groupBy } from '../system/group-by.ts';
import { nearestFolder } from './layout.ts';
import type { ModuleMap } from './modules.ts';

const { basename, dirname } = path.posix;

/** A source larger than this is generated, and is not searched for imports or tests. */
const MAX_SOURCE_BYTES = 4 * 1024 * 1024;
const NO_PART_OF_STEM = new RegExp(`(?:^|/)(?:${inAnyLanguage('folderEntry').source})$|/$|^\\./?$`);

export function stemOf(file: string): string {
  const bare = isSourceFile(file) ? file.slice(0, file.lastIndexOf('.')) : file;
  return bare.replace(NO_PART_OF_STEM, '');
}

/** The grouping is built at the first look-up, since most changes are settled before any. */
function lookUpBy(files: string[], keyOf: (file: string) => string): (key: string) => string[] {
  let groups: Map<string, string[]> | undefined;
  return (wanted) => {
    groups ??= groupBy(files.filter(isSourceFile), keyOf);
    return groups.get(wanted) ?? [];
  };
}

export function indexSources({ root, files, packages }: Pick<ModuleMap, 'root' | 'files' | 'packages'>): SourceIndex {
  const named = lookUpBy(files, (file) => basename(stemOf(file)));
  const endings = new Map<string, string[]>();
  const index: SourceIndex = {
    packages,
    packageOf: (file) => nearestFolder(packages, file),
    stemOf,
    at: lookUpBy(files, stemOf),
    inFolder: lookUpBy(files, dirname),
    endingIn(stem) {
      const fits = (file: string): boolean => `/${stemOf(file)}`.endsWith(`/${stem}`);
      const matches = endings.get(stem) ?? named(basename(stem)).filter(fits);
      endings.set(stem, matches);
      return matches;
    },
    namedIn: (text) =>
      (text.match(/[\w./-]+/g) ?? []).filter(isSourceFile).flatMap((word) => {
        const name = word.slice(word.lastIndexOf('./') + 1).replace(/^\//, '');
        const atRoot = index.at(stemOf(name));
        const matches = atRoot.length > 0 ? atRoot : index.endingIn(stemOf(name));
        return matches.length === 1 && matches[0]?.endsWith(name) ? matches : [];
      }),
    read(file) {
      const absolute = path.join(root, file);
      const stats = unlessMissing(() => fs.lstatSync(absolute));
      return stats?.isFile() && stats.size <= MAX_SOURCE_BYTES ? decodeText(fs.readFileSync(absolute)) : '';
    },
  };
  return index;
}
