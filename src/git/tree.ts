import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { flag, maybeText, text } from '../project/formats/fields.ts';
import { findUp, type Project, STATE_DIR } from '../project/paths.ts';
import { errorCode, UsageError } from '../system/errors.ts';
import { unlessMissing } from '../system/files.ts';
import { type Delta, diffCommits } from './diff.ts';
import { tryGit } from './git.ts';
import { emptyTree } from './history.ts';
import { readStatus } from './status.ts';

/** A larger file is known by its size and times, and a snapshot does not copy it. */
const MAX_HASHED_BYTES = 64 * 1024 * 1024;
/** Untracked files above this size are mostly data. They share an allowance, and the rest are known the same way. */
const BULKY_BYTES = 256 * 1024;
const BULKY_ALLOWANCE_BYTES = 32 * 1024 * 1024;
/** Installed packages that nobody has told git to ignore: very many files, and none of them anyone's work. */
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;
const UNREAD = 'unread:';
const DELETED: FileState = { id: null, stat: '' };
/** File times tick coarsely, so a file this fresh could change again without its times moving. */
const SETTLE_MS = 100;

export const treeSchema = z.object({
  top: text,
  head: maybeText,
  /** `id` is `MODE:BLOB` as git would store the file, or null for a deleted one; `added` if HEAD lacks it. */
  files: z.record(
    text,
    z.object({
      id: maybeText,
      stat: text,
      fresh: z.optional(flag),
      added: z.optional(flag),
    }),
  ),
});

/** The fingerprint of a working tree: its HEAD, and each file that differs from it, by path from `top`. */
export type Tree = z.output<typeof treeSchema>;
type FileState = Tree['files'][string];

export function fileState(tree: Tree, file: string): FileState | undefined {
  return Object.hasOwn(tree.files, file) ? tree.files[file] : undefined;
}

export function sizeOf({ stat }: FileState): number {
  return Number.parseInt(stat, 10);
}

function blobId(bytes: Buffer, head: string | null): string {
  const hash = createHash(head?.length === 64 ? 'sha256' : 'sha1');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** A submodule or nested repository is known by its commit and its own changes. */
function nestedId(dir: string): string | null {
  const nested = findUp(dir, '.git') === dir ? readTree(dir) : null;
  if (!nested) return null;
  const changes = Object.entries(nested.files).map(([file, { id }]) => `${file}\0${id}`);
  return `160000:${nested.head}${changes.length ? `+${blobId(Buffer.from(changes.join('\0')), null)}` : ''}`;
}

function contentId(file: string, stats: fs.Stats, head: string | null): string | undefined {
  if (stats.isSymbolicLink()) return `120000:${blobId(fs.readlinkSync(file, 'buffer'), head)}`;
  if (!stats.isFile()) return undefined;
  try {
    return `${stats.mode & 0o100 ? '100755' : '100644'}:${blobId(fs.readFileSync(file), head)}`;
  } catch (error) {
    if (errorCode(error) === 'EACCES') return undefined;
    throw error;
  }
}

/**
 * A sandbox mounts a device over each file that its command must not write, whether or not that exists. While the
 * command runs, the mount point of one that did not is seen from outside: empty and read-only.
 */
function isPlaceholder(stats: fs.Stats, isNew: boolean): boolean {
  return stats.isCharacterDevice() || (isNew && stats.isFile() && stats.size === 0 && (stats.mode & 0o777) === 0o444);
}

function readFileState(
  file: string,
  stats: fs.Stats,
  head: string | null,
  known: FileState | undefined,
  maxBytes: number,
): FileState {
  if (stats.isDirectory()) return { id: nestedId(file), stat: '' };
  const stat = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;
  if (known?.stat === stat && !known.fresh) return known;
  const fresh = Date.now() - stats.ctimeMs < SETTLE_MS || undefined;
  const id = stats.size <= maxBytes ? contentId(file, stats, head) : undefined;
  return { id: id ?? `${UNREAD}${stat}`, stat, fresh };
}

/** The largest size at which an untracked file is read. */
function untrackedLimit(file: string, allowance: number): number {
  return INSTALLED.test(file) ? -1 : Math.max(BULKY_BYTES, allowance);
}

function isUnread(state: FileState | undefined): boolean {
  return state?.id?.startsWith(UNREAD) === true;
}

export function isOwnState(file: string): boolean {
  return `/${file}/`.includes(`/${STATE_DIR}/`);
}

/** Hosts put other sessions' worktrees inside the project; their edits are not this tree's. */
function isLinkedWorktree(dir: string): boolean {
  const link = path.join(dir, '.git');
  return fs.statSync(link).isFile() && /\/worktrees\/[^/]+\s*$/.test(fs.readFileSync(link, 'utf8'));
}

/** Null without git. Files whose times match `earlier` are not read again. */
export function readTree(dir: string, earlier?: Tree | null): Tree | null {
  const top = findUp(dir, '.git');
  const status = top && readStatus(top);
  if (!top || !status) return null;
  const files: [string, FileState][] = [];
  let allowance = BULKY_ALLOWANCE_BYTES;
  for (const { path: file, headId } of status.entries) {
    if (isOwnState(file)) continue;
    const absolute = path.join(top, file);
    const known = earlier ? fileState(earlier, file) : undefined;
    const maxBytes = headId === null ? untrackedLimit(file, allowance) : MAX_HASHED_BYTES;
    const stats = unlessMissing(() => fs.lstatSync(absolute));
    if (stats && isPlaceholder(stats, headId === null)) continue;
    const state =
      (stats && unlessMissing(() => readFileState(absolute, stats, status.head, known, maxBytes))) ?? DELETED;
    if (headId === null && sizeOf(state) > BULKY_BYTES && !isUnread(state)) allowance -= sizeOf(state);
    if (state.id === headId || (state.id?.startsWith('160000') && isLinkedWorktree(absolute))) continue;
    files.push([file, { ...state, added: headId === null || undefined }]);
  }
  return { top, head: status.head, files: Object.fromEntries(files) };
}

export function requireTree(dir: string): Tree {
  const tree = readTree(dir);
  if (!tree) throw new UsageError('git cannot read the working tree. Run "git status" to see why.');
  return tree;
}

/** Null where git cannot see the project: outside a repository, or in a folder that one ignores. */
export function visibleTree({ root }: Project, cwd: string, earlier?: Tree | null): Tree | null {
  const tree = readTree(cwd, earlier);
  return tree && (tree.top === root || !tryGit(root, ['check-ignore', '-q', '.']).ok) ? tree : null;
}

/** Before the first commit, the empty tree stands for one. */
function committedChanges({ top, head: from }: Tree, to: string | null): Map<string, Delta> {
  const orEmpty = (commit: string | null): string => commit ?? emptyTree(top);
  const deltas = from === to ? [] : diffCommits(top, orEmpty(from), orEmpty(to));
  return new Map(deltas.map((delta) => [delta.path, delta]));
}

/** The files whose content differs between two fingerprints, whether or not the change was committed. */
export function changedPaths(before: Tree, after: Tree, ignore: readonly string[] = []): string[] {
  const committed = committedChanges(before, after.head);
  const idIn = (tree: Tree, side: 'from' | 'to', file: string): string | null | undefined => {
    const state = fileState(tree, file);
    return state ? state.id : committed.get(file)?.[side];
  };
  // A large file may be hashed in one fingerprint and not in the other. Then its size and times decide.
  const isUntouched = (file: string): boolean => {
    const [old, now] = [fileState(before, file), fileState(after, file)];
    return (isUnread(old) || isUnread(now)) && old?.stat === now?.stat;
  };
  const candidates = new Set([...Object.keys(before.files), ...Object.keys(after.files), ...committed.keys()]);
  for (const file of ignore) candidates.delete(file);
  return [...candidates]
    .filter((file) => idIn(before, 'from', file) !== idIn(after, 'to', file) && !isUntouched(file) && !isOwnState(file))
    .sort();
}

/** Whether a file changed or a commit was made. Without both fingerprints nobody can say that nothing did. */
export function hasMoved(before: Tree | null, after: Tree | null, ignore: readonly string[]): boolean {
  return !before || !after || before.head !== after.head || changedPaths(before, after, ignore).length > 0;
}
