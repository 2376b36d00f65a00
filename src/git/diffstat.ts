import fs from 'node:fs';
import path from 'node:path';
import { splitNul, tryGit } from './git.ts';
import { originalCopy, type Snapshot } from './snapshot.ts';
import { fileState } from './tree.ts';

/** The counts are null for a binary file. */
export interface FileStat {
  file: string;
  added: number | null;
  deleted: number | null;
}

const NUMSTAT = ['--literal-pathspecs', 'diff', '--numstat', '-z', '--no-renames', '--no-ext-diff', '--no-textconv'];

function parseRow(row: string): FileStat {
  const [added, deleted, ...name] = row.split('\t');
  const count = (field = '-'): number | null => (/^\d+$/.test(field) ? Number(field) : null);
  return { file: name.join('\t'), added: count(added), deleted: count(deleted) };
}

/** Lines added and deleted since the snapshot. It starts a process for each file that git does not track cleanly. */
export function diffstat(snapshot: Snapshot, files: string[]): FileStat[] {
  const { top, head } = snapshot.tree;
  const wereClean = files.filter((file) => !fileState(snapshot.tree, file));
  const rows = head && wereClean.length > 0 ? splitNul(tryGit(top, [...NUMSTAT, head, '--', ...wereClean]).stdout) : [];
  const tracked = new Map(rows.map(parseRow).map((stat) => [stat.file, stat]));
  return files.map((file) => {
    const known = tracked.get(file);
    if (known) return known;
    const now = fs.existsSync(path.join(top, file)) ? path.join(top, file) : '/dev/null';
    const { stdout } = tryGit(top, [...NUMSTAT, '--no-index', '--', originalCopy(snapshot, file) ?? '/dev/null', now]);
    return { ...parseRow(stdout), file };
  });
}
