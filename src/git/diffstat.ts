import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../system/errors.ts';
import { removeFolder } from '../system/files.ts';
import { linkStatOf } from '../system/lenient-files.ts';
import { makeScratch } from '../system/scratch.ts';
import { tryGit } from './git.ts';
import { originalCopy, originalSizes, readOriginals, type Snapshot } from './snapshot.ts';
import { fileState } from './tree.ts';

/** The counts are null for a binary file. */
export interface FileStat {
  file: string;
  /** Where a moved file was. */
  from?: string;
  added: number | null;
  deleted: number | null;
}

const MOST_PAIRED = 1000;
const PAIRED_BYTES = 1024 * 1024;
const NUMSTAT = ['--literal-pathspecs', 'diff', '--numstat', '-z', '--no-ext-diff', '--no-textconv'];

/** A moved file goes by its new path. */
export function parseNumstat(output: string): FileStat[] {
  const count = (field = '-'): number | null => (field === '-' ? null : Number(field));
  const rows = output.matchAll(/(\d+|-)\t(\d+|-)\t(?:([^\0]+)|\0([^\0]+)\0([^\0]+))\0/g);
  return Array.from(rows, ([, added, deleted, name, from, to]) => ({
    // Between two folders, git writes a deletion as a move to /dev/null.
    file: name ?? (to === '/dev/null' ? from : to) ?? '',
    ...(from && to && ![from, to].includes('/dev/null') && { from }),
    added: count(added),
    deleted: count(deleted),
  }));
}

/** Compares two folders in `dir`, which need be no repository. A moved file counts only what changed in it. */
export function diffFolders(dir: string, before: string, after: string): FileStat[] {
  const { stdout, stderr } = tryGit(dir, [...NUMSTAT, '--no-index', '-M', before, after]);
  if (stdout === '' && /^(?:fatal|error):/m.test(stderr)) throw new UsageError(`git diff failed: ${stderr.trim()}`);
  return parseNumstat(stdout);
}

/** The files that were moved, each with what changed in it. Git pairs them, in a copy of those that went and came. */
function findMoves(snapshot: Snapshot, files: string[]): FileStat[] {
  const live = (file: string): string => path.join(snapshot.tree.top, file);
  const missing = new Set(files.filter((file) => !linkStatOf(live(file))));
  if (missing.size === 0 || files.length > MOST_PAIRED) return [];
  const sizes = originalSizes(snapshot, files);
  const gone = [...missing].filter((file) => (sizes.get(file) ?? Infinity) <= PAIRED_BYTES);
  const isSmall = (stats?: fs.Stats): boolean => stats?.isFile() === true && stats.size <= PAIRED_BYTES;
  const come = files.filter((file) => !sizes.has(file) && isSmall(linkStatOf(live(file))));
  if (gone.length === 0 || come.length === 0) return [];
  const dir = makeScratch();
  try {
    // Files are numbered, since two of their names may be one on this disk. Equal files are paired by their own names.
    const place = (side: string, file: string): string => {
      const folder = path.join(dir, side, String(files.indexOf(file)));
      fs.mkdirSync(folder, { recursive: true });
      return path.join(folder, path.basename(file));
    };
    const named = (copy = ''): string | undefined => files[Number(copy.split('/')[1])];
    for (const [file, bytes] of readOriginals(snapshot, gone)) fs.writeFileSync(place('before', file), bytes);
    for (const file of come) fs.copyFileSync(live(file), place('after', file));
    return diffFolders(dir, 'before', 'after').flatMap((stat) => {
      const [from, file] = [named(stat.from), named(stat.file)];
      return from && file ? { ...stat, file, from } : [];
    });
  } finally {
    removeFolder(dir);
  }
}

/** Lines added and deleted since the snapshot, in at most `most` rows. A moved file has one row. */
export function diffstat(snapshot: Snapshot, files: string[], most = Infinity): FileStat[] {
  const moves = new Map(findMoves(snapshot, files).map((move) => [move.file, move]));
  const left = new Set([...moves.values()].map(({ from }) => from));
  const listed = files.filter((file) => !left.has(file)).slice(0, most);
  const edits = countLines(
    snapshot,
    listed.filter((file) => !moves.has(file)),
  );
  return listed.flatMap((file) => moves.get(file) ?? edits.find((edit) => edit.file === file) ?? []);
}

/** It starts a process for each file that git does not track cleanly. */
function countLines(snapshot: Snapshot, files: string[]): FileStat[] {
  const { top, head } = snapshot.tree;
  const wereClean = files.filter((file) => !fileState(snapshot.tree, file));
  const diff = (...args: string[]): FileStat[] =>
    parseNumstat(tryGit(top, [...NUMSTAT, '--no-renames', ...args]).stdout);
  const stats = head && wereClean.length > 0 ? diff(head, '--', ...wereClean) : [];
  const tracked = new Map(stats.map((stat) => [stat.file, stat]));
  return files.map((file) => {
    const known = tracked.get(file);
    if (known) return known;
    const now = fs.existsSync(path.join(top, file)) ? path.join(top, file) : '/dev/null';
    const [stat] = diff('--no-index', '--', originalCopy(snapshot, file) ?? '/dev/null', now);
    return { added: null, deleted: null, ...stat, file };
  });
}
