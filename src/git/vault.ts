import fs from 'node:fs';
import path from 'node:path';
import { findUp, gitDir, type Project, statePath, strayMarker } from '../project/paths.ts';
import { listDir, replaceFile, touch } from '../system/files.ts';
import { removeIfAllowed } from '../system/lenient-files.ts';

// Copies of the user's files are kept in the vault: plain files in the worktree's git folder, where no packager or
// linter looks and no push reaches. A sandboxed agent cannot write there, so its copies wait in `.realcheck`, under
// the same names, until the next hook moves them.

/** A folder of copies. `dir` is its place in `.realcheck`, which also holds the record of what they are. */
export interface Shelf {
  dir: string;
  /** Absent without git. */
  vault?: string;
}

export function shelfAt(project: Project, ...parts: string[]): Shelf {
  const top = findUp(project.root, '.git');
  const vault = top ? path.join(gitDir(top), 'realcheck', path.relative(top, project.root), ...parts) : undefined;
  return { dir: statePath(project, ...parts), vault };
}

export function findCopy({ dir, vault }: Shelf, name: string): string {
  const waiting = path.join(dir, name);
  return vault === undefined || fs.existsSync(waiting) ? waiting : path.join(vault, name);
}

/** Puts a copy in the vault if that can be written, else in `.realcheck`. Returns where it is. */
export function keepCopy(project: Project, { dir, vault }: Shelf, name: string, write: (file: string) => void): string {
  const writeIn = (folder: string): string => {
    replaceFile(path.join(folder, name), write, 0o700);
    return path.join(folder, name);
  };
  if (vault === undefined) return writeIn(dir);
  try {
    return writeIn(vault);
  } catch {
    // Sandboxes refuse with many codes, ENOENT among them. A fault that is not the vault's comes up again here.
    const waiting = writeIn(dir);
    touch(strayMarker(project));
    return waiting;
  }
}

/** Where the vault has each content that some snapshot holds, by the name of its copy. */
export function snapshotCopies(project: Project): Map<string, string> {
  const { vault } = shelfAt(project, 'snapshots');
  const shelves = vault === undefined ? [] : listDir(vault).map((id) => path.join(vault, id));
  return new Map(shelves.flatMap((shelf) => listDir(shelf).map((name) => [name, path.join(shelf, name)] as const)));
}

/** Copies never change, so snapshots share them. False where there are no hard links, or the copy is damaged or gone. */
export function linkCopy(existing: string, link: string, size: number): boolean {
  try {
    if (fs.statSync(existing).size !== size) return false;
    fs.linkSync(existing, link);
    return true;
  } catch {
    return false;
  }
}

/** The time of a snapshot's folder says when it was taken, so this puts that time back after `work`. */
export function keepingDate({ dir }: Shelf, work: () => void): void {
  const { atime, mtimeMs } = fs.statSync(dir);
  try {
    work();
  } finally {
    // Times are set in whole microseconds, so this one is rounded up.
    fs.utimesSync(dir, atime, (mtimeMs + 0.002) / 1000);
  }
}

/** Removes the shelf's entries, wherever they are, other than those in `needed` or still being written. */
export function dropCopies({ dir, vault }: Shelf, needed: ReadonlySet<string> = new Set()): void {
  for (const folder of vault === undefined ? [dir] : [dir, vault]) {
    const spare = listDir(folder).filter((name) => !needed.has(name) && !name.endsWith('.tmp'));
    for (const name of spare) removeIfAllowed(path.join(folder, name));
  }
}

/** Removes the copies of each snapshot or ship whose folder in `.realcheck` has been pruned or deleted. */
export function dropOrphans(project: Project, kind: 'snapshots' | 'ships'): void {
  const { dir, vault } = shelfAt(project, kind);
  if (vault === undefined) return;
  for (const id of listDir(vault)) if (!fs.existsSync(path.join(dir, id))) removeIfAllowed(path.join(vault, id));
}
