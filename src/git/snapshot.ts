import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../store/files.ts';
import { type Project, statePath } from '../store/project.ts';
import { readDerived, readStored, writeStored } from '../store/stored.ts';
import { gitBytes, tryGit } from './git.ts';
import { fileState, sizeOf, type Tree, treeSchema } from './tree.ts';
import { dropCopies, dropOrphans, findCopy, keepCopy, type Shelf, shelfAt } from './vault.ts';

/**
 * The files at one moment: the commit in `tree`, plus a copy of each file that differed from it. The copies are not
 * git objects, which a sandboxed agent cannot write, and which would put untracked secrets where a push can reach.
 */
export interface Snapshot extends Shelf {
  tree: Tree;
}

const TREE_FILE = 'tree.json';

export function snapshotDir(project: Project, id: string): string {
  return statePath(project, 'snapshots', id);
}

/** Copies are named by content; a symlink's copy holds its target. Submodules and unread files have none. */
function copyName(id: string | null | undefined): string | undefined {
  return id?.match(/^1[02]0\d{3}:(\w+)$/)?.[1];
}

/** A snapshot that is taken again under the same id keeps only the copies that it still needs. */
export function takeSnapshot(project: Project, id: string, tree: Tree): Snapshot {
  const shelf = shelfAt(project, 'snapshots', id);
  fs.mkdirSync(shelf.dir, { recursive: true, mode: 0o700 });
  const needed = new Set([TREE_FILE]);
  for (const [file, state] of Object.entries(tree.files)) {
    const name = copyName(state.id);
    if (!name) continue;
    needed.add(name);
    if (fs.statSync(findCopy(shelf, name), { throwIfNoEntry: false })?.size === sizeOf(state)) continue;
    const source = path.join(tree.top, file);
    const write = (copy: string): void =>
      state.id?.startsWith('120000')
        ? fs.writeFileSync(copy, fs.readlinkSync(source, 'buffer'))
        : fs.copyFileSync(source, copy, fs.constants.COPYFILE_FICLONE);
    unlessMissing(() => keepCopy(project, shelf, name, write));
  }
  writeStored(path.join(shelf.dir, TREE_FILE), tree);
  dropCopies(shelf, needed);
  dropOrphans(project, 'snapshots');
  return { ...shelf, tree };
}

export function loadSnapshot(project: Project, id: string): Snapshot | null {
  const tree = readStored(path.join(snapshotDir(project, id), TREE_FILE), treeSchema);
  return tree && { ...shelfAt(project, 'snapshots', id), tree };
}

/** A snapshot's fingerprint, for a caller that can do without it. */
export function recallTree(project: Project, id: string): Tree | null {
  return readDerived(path.join(snapshotDir(project, id), TREE_FILE), treeSchema);
}

/** Where the copy of a file is, if it differed from the commit. */
export function originalCopy(snapshot: Snapshot, file: string): string | null {
  const name = copyName(fileState(snapshot.tree, file)?.id);
  return name ? findCopy(snapshot, name) : null;
}

/** A file's bytes when the snapshot was taken, or null when it did not exist. */
export function readOriginal(snapshot: Snapshot, file: string): Buffer | null {
  const { tree } = snapshot;
  if (fileState(tree, file)) {
    const copy = originalCopy(snapshot, file);
    return copy ? unlessMissing(() => fs.readFileSync(copy)) : null;
  }
  const name = `${tree.head}:${file}`;
  if (!tree.head || tryGit(tree.top, ['cat-file', '-t', name]).stdout !== 'blob\n') return null;
  return gitBytes(tree.top, ['cat-file', 'blob', name]);
}
