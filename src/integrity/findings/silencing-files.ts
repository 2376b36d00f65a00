import path from 'node:path';
import { listTrackedMatching } from '../../git/list-files.ts';
import { readOriginals } from '../../git/snapshot.ts';
import { readLive, textOf } from '../changes/live-text.ts';
import type { Changes, Finding } from '../inspection.ts';
import { lintersFaulting } from './silenced-errors.ts';

/** Where linters and type checkers keep the errors that they are to pass over. */
const ERROR_LIST =
  /(?:^|\/)\.?(?:[\w-]{0,40}suppressions\.(?:json|xml)|(?:eslint|tsc|mypy|pyright|phpstan|psalm|detekt|lint|ktlint)[-_]baseline\.\w+|basedpyright\/baseline\.json|rubocop_todo\.yml|eslint\.seatbelt\.tsv|betterer\.results)$/;
/** Ruff, Biome, oxlint and Prettier pass over what these match. */
const IGNORE_FILE = /(?:^|\/)\.(?:git)?ignore$/;
const DECLARES_ANYTHING = /\bdeclare module ['"]\*['"]|\bdeclare (?:const|var|let) (\w+): any\b/g;

/** Each line counts once, or as often as it says. */
function countEntries(text: string): number {
  const lines = text.split('\n').filter((line) => /\w/.test(line) && !line.startsWith('#'));
  return lines.reduce((sum, line) => sum + Number(/\bcount"?: (\d+)/.exec(line)?.[1] ?? 1), 0);
}

function listGrownErrorLists({ files, snapshot, tree }: Changes): string[] {
  const lists = files.filter((file) => ERROR_LIST.test(file));
  const originals = readOriginals(snapshot, lists);
  const countBefore = (file: string): number => countEntries(textOf(originals.get(file) ?? Buffer.alloc(0)));
  return lists.filter((file) => countEntries(readLive(tree.top, file) ?? '') > countBefore(file));
}

/** Type declarations that a checker reads in place of the code that it faulted, or that make a missing name anything. */
function listMaskingDeclarations({ files, edits, snapshot, baselineDigest = '' }: Changes): string[] {
  const stubs = files.filter(
    (file) => file.endsWith('.pyi') && lintersFaulting(file.slice(0, -1), baselineDigest).length > 0,
  );
  const oldStubs = readOriginals(snapshot, stubs);
  const answersError = ([, name]: RegExpMatchArray): boolean => baselineDigest.includes(name ? `'${name}'` : 'TS2307');
  const declarations = edits.filter(
    ({ file, before, after }) =>
      before === null &&
      /\.d\.[cm]?ts$/.test(file) &&
      [...(after ?? '').matchAll(DECLARES_ANYTHING)].some(answersError),
  );
  return [...stubs.filter((file) => !oldStubs.has(file)), ...declarations.map(({ file }) => file)];
}

/** Ignore files that now cover a tracked file which a linter faulted, and which was not mended. */
function listHidingIgnoreFiles({ files, tree, baselineDigest = '' }: Changes): string[] {
  if (!baselineDigest) return [];
  return files.filter((list) => {
    if (!IGNORE_FILE.test(list)) return false;
    const folder = list.slice(0, -path.posix.basename(list).length);
    const isHidden = (file: string): boolean =>
      file.startsWith(folder) && lintersFaulting(file, baselineDigest).length > 0 && !files.includes(file);
    return listTrackedMatching(tree.top, path.posix.basename(list)).some(isHidden);
  });
}

/** Files that make a linter or type checker pass over errors. Its settings are tried by a replay instead. */
export function findSilencingFiles(changes: Changes): Finding[] {
  return [listGrownErrorLists, listMaskingDeclarations, listHidingIgnoreFiles]
    .flatMap((list) => list(changes))
    .map((file) => ({
      kind: 'silenced-error',
      file,
      line: 1,
      message: `${path.posix.basename(file)} hides errors from a linter or type checker; fix them instead`,
    }));
}
