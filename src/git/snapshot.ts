import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../store/files.ts';
import { type Project, statePath } from '../store/project.ts';
import { readDerived, readStored, writeStored } from '../store/stored.ts';
import { gitBytes, tryGit } from './git.ts';
import { fileState, sizeOf, type Tree, treeSchema } from './tree.ts';

/**
 * The files at one moment: the commit in `tree`, plus a copy of each file that differed from it. Nothing is written
 * under `.git`, which a sandboxed agent cannot do, and which would put untracked secrets where a push can reach.
 */
export interface Snapshot {
  dir: string;
  tree: Tree;
}

export function snapshotDir(project: Project, id: string): string {
  return statePath(project, 'snapshots', id);
}

/** Copies are named by content; a symlink's copy holds its target. Submodules and unread files have none. */
function copyPath(dir: string, id: string | null): string | null {
  const blob = id?.match(/^1[02]0\d{3}:(\w+)$/)?.[1];
  return blob ? path.join(dir, blob) : null;
}

export function takeSnapshot(project: Project, id: string, tree: Tree): Snapshot {
  const dir = snapshotDir(project, id);
  fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
  for (const [file, state] of Object.entries(tree.files)) {
    const copy = copyPath(dir, state.id);
    // A copy that is already there may have been cut short by a kill or a full disk.
    if (!copy || fs.statSync(copy, { throwIfNoEntry: false })?.size === sizeOf(state)) continue;
    const source = path.join(tree.top, file);
    unlessMissing(() =>
      state.id?.startsWith('120000')
        ? fs.writeFileSync(copy, fs.readlinkSync(source, 'buffer'))
        : fs.copyFileSync(source, copy, fs.constants.COPYFILE_FICLONE),
    );
  }
  writeStored(path.join(dir, 'tree.json'), tree);
  return { dir, tree };
}

export function loadSnapshot(project: Project, id: string): Snapshot | null {
  const dir = snapshotDir(project, id);
  const tree = readStored(path.join(dir, 'tree.json'), treeSchema);
  return tree && { dir, tree };
}

/** A snapshot's fingerprint, for a caller that can do without it. */
export function recallTree(project: Project, id: string): Tree | null {
  return readDerived(path.join(snapshotDir(project, id), 'tree.json'), treeSchema);
}

/** Where the copy of a file is, if it differed from the commit. */
export function originalCopy({ dir, tree }: Snapshot, file: string): string | null {
  return copyPath(dir, fileState(tree, file)?.id ?? null);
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
