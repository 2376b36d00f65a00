import fs from 'node:fs';
import path from 'node:path';
import type { Env } from '../project/paths.ts';
import { unlessMissing } from '../system/files.ts';
import { withScratch } from '../system/scratch.ts';
import { findCaseRenames } from './case-renames.ts';
import { type Delta, diffIndex, readTexts, type TextChange } from './diff.ts';
import { git, nulList, splitNul, tryGit } from './git.ts';
import { awaitIndex, type Repository } from './repository.ts';

/** An index of `commit` in `dir`, and the variable that selects it. The user's own index is only read. */
export function privateIndex({ top, gitDir }: Repository, commit: string, dir: string): Env {
  const env = { GIT_INDEX_FILE: path.join(dir, 'index') };
  // Starting from a copy keeps git's record of file times, without which it would read every file again.
  unlessMissing(() => fs.cpSync(path.join(gitDir, 'index'), env.GIT_INDEX_FILE, { preserveTimestamps: true }));
  git(top, ['-c', 'core.splitIndex=false', 'read-tree', '--reset', '--no-recurse-submodules', commit], { env });
  return env;
}

export function stageFiles(top: string, base: string, files: string[], env: Env): void {
  const command = ['-c', 'core.splitIndex=false', 'update-index'];
  const update = (names: string[], ...flags: string[]): string =>
    git(top, [...command, ...flags, '-z', '--stdin'], { input: nulList(names), env });
  const oldNames = new Set(findCaseRenames(top, base, files).map(([from]) => from));
  if (oldNames.size > 0) update([...oldNames], '--force-remove');
  const others = files.filter((file) => !oldNames.has(file));
  update(others, '--add', '--remove', '--replace');
}

/** What a commit of some working files would hold. */
export interface Preview {
  deltas: Delta[];
  texts: TextChange[];
}

/** Writes nothing to the repository: the files may hold a secret, and the call may be a dry run. */
export function previewCommit(repository: Repository, base: string, files: string[]): Promise<Preview> {
  const { top, objectsDir } = repository;
  return withScratch((dir) => {
    fs.mkdirSync(path.join(dir, 'info'));
    fs.writeFileSync(path.join(dir, 'info', 'alternates'), `${objectsDir}\n`);
    const env = { ...privateIndex(repository, base, dir), GIT_OBJECT_DIRECTORY: dir };
    stageFiles(top, base, files, env);
    const deltas = diffIndex(top, base, env);
    return { deltas, texts: readTexts(top, deltas, env) };
  });
}

/** `MODE:ID` by path. `settings` are `-c` options for git. */
export function readIndex(top: string, settings: string[] = []): Map<string, string> {
  const entries = splitNul(git(top, [...settings, 'ls-files', '--stage', '-z'])).map((row): [string, string] => {
    const [mode, id] = row.split(' ', 2);
    return [row.slice(row.indexOf('\t') + 1), `${mode}:${id}`];
  });
  return new Map(entries);
}

/** Gives the files named on stdin their content in HEAD, in the index alone. */
export const FOLLOW_HEAD = ['--literal-pathspecs', 'reset', '-q', '--pathspec-from-file=-', '--pathspec-file-nul'];

/** Writes those of `files` that `commit` has to a folder in `dir`, through the user's filters. Returns that folder. */
export function checkOutFiles(repository: Repository, commit: string, files: string[], dir: string): string {
  const { top } = repository;
  const env = privateIndex(repository, commit, dir);
  const present = new Set(splitNul(git(top, ['ls-files', '-z'], { env })));
  const folder = path.join(dir, 'files');
  const input = nulList(files.filter((file) => present.has(file)));
  git(top, ['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], { input, env });
  return folder;
}

/** Sets entries of an index, given `indexRows` on stdin. */
export const SET_ENTRIES = ['update-index', '-z', '--index-info'];

/**
 * Rows for each entry of the user's index that still is `from`; what they staged meanwhile stays. One that already is
 * `to` is written again, since git takes a file whose size changed with its line endings for a modified one.
 */
export function indexRows(top: string, moves: Delta[]): string[] {
  if (moves.length === 0) return [];
  const current = readIndex(top);
  return moves
    .filter(({ path: file, from, to }) =>
      current.has(file) ? [from, to].includes(current.get(file) ?? null) : !from && to,
    )
    .sort((a, b) => Number(a.to !== null) - Number(b.to !== null))
    .map(({ path: file, from, to }) => `${to ? to.replace(':', ' ') : `0 ${from?.split(':')[1]}`}\t${file}`);
}

export function moveIndex(repository: Repository, moves: Delta[]): void {
  const { top } = repository;
  const rows = indexRows(top, moves);
  if (rows.length === 0) return;
  awaitIndex(repository);
  git(top, SET_ENTRIES, { input: nulList(rows) });
  // This only records file times, and the next `git status` records them if this fails.
  tryGit(top, ['update-index', '-q', '--refresh']);
}

/** The user's index entries for these paths, null where there is none. */
export function indexEntries(top: string, files: string[]): Record<string, string | null> {
  const index = readIndex(top);
  return Object.fromEntries(files.map((file) => [file, index.get(file) ?? null]));
}
