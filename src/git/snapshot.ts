import fs from 'node:fs';
import path from 'node:path';
import { defineFormat, readStored, writeStored } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { unlessMissing } from '../system/files.ts';
import { orAbsent } from '../system/lenient-files.ts';
import { committedSizes, readCommitted } from './blobs.ts';
import { findLandmarks, LANDMARKS_FILE, storeLandmarks } from './landmarks.ts';
import { fileState, sizeOf, type Tree, treeSchema } from './tree.ts';
import {
  dropCopies,
  dropOrphans,
  findCopy,
  keepCopy,
  keepingDate,
  linkCopy,
  type Shelf,
  shelfAt,
  snapshotCopies,
} from './vault.ts';

/**
 * The files at one moment: the commit in `tree`, plus a copy of each file that differed from it. The copies are not
 * git objects, which a sandboxed agent cannot write, and which would put untracked secrets where a push can reach.
 */
export interface Snapshot extends Shelf {
  tree: Tree;
}

const TREE_FILE = 'tree.json';
const treeFormat = defineFormat(treeSchema);

export function snapshotDir(project: Project, id: string): string {
  return statePath(project, 'snapshots', id);
}

/** Copies are named by content; a symlink's copy holds its target. Submodules and unread files have none. */
function copyName(id: string | null | undefined): string | undefined {
  return id?.match(/^1[02]0\d{3}:(\w+)$/)?.[1];
}

/** Stores the tree, with the copies of `files`, and drops those that it no longer names. */
function storeSnapshot(project: Project, { tree, ...shelf }: Snapshot, files: string[]): void {
  let others: Map<string, string> | undefined;
  for (const file of files) {
    const state = fileState(tree, file);
    const name = copyName(state?.id);
    if (!state || !name) continue;
    if (unlessMissing(() => fs.statSync(findCopy(shelf, name)).size) === sizeOf(state)) continue;
    const source = path.join(tree.top, file);
    others ??= snapshotCopies(project);
    const twin = others.get(name);
    const write = (copy: string): void => {
      if (twin && linkCopy(twin, copy, sizeOf(state))) return;
      if (state.id?.startsWith('120000')) fs.writeFileSync(copy, fs.readlinkSync(source, 'buffer'));
      else fs.copyFileSync(source, copy, fs.constants.COPYFILE_FICLONE);
    };
    unlessMissing(() => keepCopy(project, shelf, name, write));
  }
  writeStored(path.join(shelf.dir, TREE_FILE), treeFormat, tree);
  dropCopies(
    shelf,
    new Set([TREE_FILE, LANDMARKS_FILE, ...Object.values(tree.files).flatMap(({ id }) => copyName(id) ?? [])]),
  );
}

export function takeSnapshot(project: Project, id: string, tree: Tree): Snapshot {
  const snapshot = { ...shelfAt(project, 'snapshots', id), tree };
  fs.mkdirSync(snapshot.dir, { recursive: true, mode: 0o700 });
  storeSnapshot(project, snapshot, Object.keys(tree.files));
  storeLandmarks(snapshot, findLandmarks(tree));
  dropOrphans(project, 'snapshots');
  return snapshot;
}

/** A commit needs no copies, so the vault is left alone. */
export function snapshotCommit(project: Project, id: string, top: string, commit: string): void {
  writeStored(path.join(snapshotDir(project, id), TREE_FILE), treeFormat, { top, head: commit, files: {} });
}

/** Gives `files` the state that they have in `now`, as if they had had it when the snapshot was taken. */
export function amendSnapshot(project: Project, snapshot: Snapshot, now: Tree, files: string[]): void {
  if (files.length === 0) return;
  const kept = Object.entries(snapshot.tree.files).filter(([file]) => !files.includes(file));
  const amended = Object.entries(now.files).filter(([file]) => files.includes(file));
  const tree = { ...snapshot.tree, files: Object.fromEntries([...kept, ...amended]) };
  keepingDate(snapshot, () => storeSnapshot(project, { ...snapshot, tree }, files));
}

/** Gives the snapshot another tree. `contents` has the bytes of each file in it that has no copy yet. */
export function moveSnapshot(project: Project, old: Snapshot, tree: Tree, contents: Map<string, Buffer>): Snapshot {
  const snapshot = { ...old, tree };
  keepingDate(snapshot, () => {
    for (const [file, bytes] of contents) {
      const name = copyName(fileState(tree, file)?.id);
      if (name) keepCopy(project, snapshot, name, (copy) => fs.writeFileSync(copy, bytes, { mode: 0o600 }));
    }
    storeSnapshot(project, snapshot, []);
  });
  return snapshot;
}

export function loadSnapshot(project: Project, id: string | null | undefined): Snapshot | null {
  const tree = id ? readStored(path.join(snapshotDir(project, id), TREE_FILE), treeFormat) : null;
  return id && tree ? { ...shelfAt(project, 'snapshots', id), tree } : null;
}

/** For a caller that can do without it: null also when it cannot be read. */
export function recallSnapshot(project: Project, id: string | null | undefined): Snapshot | null {
  return orAbsent(() => loadSnapshot(project, id)) ?? null;
}

/** Where the copy of a file is, if it differed from the commit. */
export function originalCopy(snapshot: Snapshot, file: string): string | null {
  const name = copyName(fileState(snapshot.tree, file)?.id);
  return name ? findCopy(snapshot, name) : null;
}

/** The bytes that files had when the snapshot was taken. One that did not exist then, or has no copy, is left out. */
export function readOriginals(snapshot: Snapshot, files: string[]): Map<string, Buffer> {
  const { tree } = snapshot;
  const wereClean = files.filter((file) => !fileState(tree, file));
  const originals = readCommitted(tree.top, tree.head, wereClean);
  for (const file of files) {
    const copy = originalCopy(snapshot, file);
    const bytes = copy && unlessMissing(() => fs.readFileSync(copy));
    if (bytes) originals.set(file, bytes);
  }
  return originals;
}

/** The sizes that files had when the snapshot was taken, without reading them. One that did not exist is left out. */
export function originalSizes({ tree }: Snapshot, files: string[]): Map<string, number> {
  const wereClean = files.filter((file) => !fileState(tree, file));
  const sizes = committedSizes(tree.top, tree.head, wereClean);
  for (const file of files) {
    const state = fileState(tree, file);
    if (state?.id) sizes.set(file, sizeOf(state) || 0);
  }
  return sizes;
}

export function readOriginal(snapshot: Snapshot, file: string): Buffer | null {
  return readOriginals(snapshot, [file]).get(file) ?? null;
}
