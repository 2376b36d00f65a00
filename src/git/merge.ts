import fs from 'node:fs';
import path from 'node:path';
import { readBlobs } from './blobs.ts';
import { type Delta, diffCommits } from './diff.ts';
import { git, nulList, tryGit } from './git.ts';

// Merges that never stop at a conflict, and touch no file, index or ref of the user's. Each takes a scratch folder.

type Side = 'ours' | 'theirs';
type Versions = Record<Side | 'base', Buffer>;

/** Longer than any marker that a file may hold already. */
const MARKER_SIZE = 41;
const CONFLICT = /^<{41}.*\r?\n([\s\S]*?)^\|{41}.*\r?\n([\s\S]*?)^={41}\r?\n([\s\S]*?)^>{41}.*\r?\n/gm;
const MERGE_FILE = ['merge-file', '--quiet', '--diff3', `--marker-size=${MARKER_SIZE}`];
const NOBODY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'realcheck'],
    [`GIT_${role}_EMAIL`, 'realcheck@localhost'],
    [`GIT_${role}_DATE`, '1000000000 +0000'],
  ]),
);

/** Where both sides added lines at one place, as with two new tests, both stay. Any other conflict goes to `winner`. */
export function mergeText(scratch: string, versions: Versions, winner: Side): Buffer {
  if (Object.values(versions).some((bytes) => bytes.includes(0))) return versions[winner];
  const names = ['ours', 'base', 'theirs'] as const;
  for (const name of names) fs.writeFileSync(path.join(scratch, name), versions[name]);
  // It exits with the number of conflicts.
  tryGit(scratch, [...MERGE_FILE, ...names]);
  const settle = (_: string, ours: string, base: string, theirs: string): string =>
    base === '' ? ours + theirs : { ours, theirs }[winner];
  return Buffer.from(fs.readFileSync(path.join(scratch, 'ours'), 'latin1').replace(CONFLICT, settle), 'latin1');
}

/** What a file becomes that both sides changed. It stays deleted if either deleted it. */
function mergeEntry(top: string, scratch: string, ourEntry: string | null, { from, to }: Delta): string | null {
  if (ourEntry === null || to === null) return null;
  const blobs = readBlobs(top, [ourEntry, from, to]);
  const [ours, base, theirs] = [ourEntry, from, to].map((entry) => blobs.get(entry ?? ''));
  if (!ours || !base || !theirs) return to;
  const input = mergeText(scratch, { ours, base, theirs }, 'theirs');
  return `${to.slice(0, 6)}:${git(top, ['hash-object', '-w', '--stdin'], { input }).trim()}`;
}

/** A commit on no branch: `ours`, with what changed from `base` to `theirs`. It holds only what was committed before. */
export function mergeCommits(top: string, scratch: string, commits: Record<Side | 'base', string>): string {
  const { ours, base, theirs } = commits;
  const ourEntries = new Map(diffCommits(top, base, ours).map(({ path: file, to }) => [file, to]));
  const rows = diffCommits(top, base, theirs).map((delta) => {
    const ourEntry = ourEntries.get(delta.path);
    const entry =
      ourEntry === undefined || ourEntry === delta.to ? delta.to : mergeEntry(top, scratch, ourEntry, delta);
    return `${entry?.replace(':', ' ') ?? `0 ${'0'.repeat(ours.length)}`}\t${delta.path}`;
  });
  const env = { GIT_INDEX_FILE: path.join(scratch, 'index'), ...NOBODY };
  const settings = ['core.splitIndex=false', 'core.fsmonitor=false', 'core.hooksPath=/dev/null', 'index.sparse=false'];
  const inIndex = (args: string[], input?: string): string =>
    git(top, [...settings.flatMap((setting) => ['-c', setting]), ...args], { env, input }).trim();
  inIndex(['read-tree', '--no-recurse-submodules', ours]);
  inIndex(['update-index', '-z', '--index-info'], nulList(rows));
  const tree = inIndex(['write-tree', '--missing-ok']);
  return inIndex(['commit-tree', '--no-gpg-sign', '-p', ours, '-p', theirs, '-m', 'Start of a run', tree]);
}
