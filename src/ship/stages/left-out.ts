import path from 'node:path';
import type { TextChange } from '../../git/diff.ts';
import { listUnignored } from '../../git/list-files.ts';
import { fileState, type Tree } from '../../git/tree.ts';
import { isSourceFile, kindOf } from '../../languages/file-kinds.ts';
import { importFinder } from '../../modules/imports.ts';
import { indexSources, stemOf } from '../../modules/source-index.ts';

/** The files that a build would compile. */
export function sourcesAmong(files: string[]): string[] {
  return files.filter((file) => isSourceFile(file) && kindOf(file) === 'code');
}

/** The import reader can guess wrong, so a revert also needs the exact relative path in the text. */
function namesByRelativePath(text: string, from: string, file: string): boolean {
  const relative = path.posix.relative(path.posix.dirname(from), stemOf(file));
  const specifier = relative.startsWith('../') ? relative : `./${relative}`;
  return ["'", '"'].some((quote) => text.includes(quote + specifier));
}

/** A new, uncommitted file that committed source imports, and that no other file could stand for. */
export function findLeftOutImport(tree: Tree, committed: TextChange[]): { file: string; by: string } | null {
  const index = indexSources({ root: tree.top, files: listUnignored(tree.top), packages: new Set() });
  const importsOf = importFinder(index);
  const isLeftOut = (file: string): boolean => !!fileState(tree, file)?.added && index.at(stemOf(file)).length === 1;
  for (const { path: by, after } of committed) {
    if (after === null || sourcesAmong([by]).length === 0) continue;
    const file = importsOf(by, after).find((found) => isLeftOut(found) && namesByRelativePath(after, by, found));
    if (file) return { file, by };
  }
  return null;
}
