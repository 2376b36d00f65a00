import fs from 'node:fs';
import path from 'node:path';
import { UsageError } from '../system/errors.ts';
import { tryGit } from './git.ts';
import { originalCopy, type Snapshot } from './snapshot.ts';
import { fileState } from './tree.ts';

/** The counts are null for a binary file. */
export interface FileStat {
  file: string;
  added: number | null;
  deleted: number | null;
}

const NUMSTAT = ['--literal-pathspecs', 'diff', '--numstat', '-z', '--no-ext-diff', '--no-textconv'];

/** A moved file goes by its new path. */
export function parseNumstat(output: string): FileStat[] {
  const count = (field = '-'): number | null => (field === '-' ? null : Number(field));
  const rows = output.matchAll(/(\d+|-)\t(\d+|-)\t(?:([^\0]+)|\0([^\0]+)\0([^\0]+))\0/g);
  return Array.from(rows, ([, added, deleted, name, from, to]) => ({
    // Between two folders, git writes a deletion as a move to /dev/null.
    file: name ?? (to === '/dev/null' ? from : to) ?? '',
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

/** Lines added and deleted since the snapshot. It starts a process for each file that git does not track cleanly. */
export function diffstat(snapshot: Snapshot, files: string[]): FileStat[] {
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
