import fs from 'node:fs';
import path from 'node:path';
import { type Project, statePath, strayMarker } from '../project/paths.ts';
import { errorCode } from '../system/errors.ts';
import { listDir, removeFile, replaceFile, touch } from '../system/files.ts';
import { keepingDate, type Shelf, shelfAt } from './vault.ts';

const NAMED_BY_CONTENT = /^[\da-f]{40,64}$/;

function moveFile(from: string, to: string): void {
  fs.mkdirSync(path.dirname(to), { recursive: true, mode: 0o700 });
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    replaceFile(to, (temporary) => fs.copyFileSync(from, temporary));
    removeFile(from);
  }
}

function moveAll({ dir, vault = dir }: Shelf, names: string[]): void {
  for (const name of names) {
    try {
      moveFile(path.join(dir, name), path.join(vault, name));
    } catch (error) {
      // Another hook may have moved it first.
      if (fs.existsSync(path.join(dir, name))) throw error;
    }
  }
}

function stowShelf(shelf: Shelf): void {
  const copies = listDir(shelf.dir).filter((name) => NAMED_BY_CONTENT.test(name));
  if (copies.length > 0) keepingDate(shelf, () => moveAll(shelf, copies));
}

function stowBackups(shelf: Shelf): void {
  if (fs.lstatSync(shelf.dir, { throwIfNoEntry: false })?.isDirectory()) {
    const names = fs.readdirSync(shelf.dir, { recursive: true, encoding: 'utf8' });
    const files = names.filter((name) => !fs.lstatSync(path.join(shelf.dir, name)).isDirectory());
    moveAll(shelf, files);
    fs.rmSync(shelf.dir, { recursive: true, force: true });
  }
  linkToVault(shelf);
}

/** People look for their backups in `.realcheck`. Nothing depends on the link. */
export function linkToVault({ dir, vault }: Shelf): void {
  if (vault === undefined || !fs.existsSync(vault)) return;
  try {
    fs.symlinkSync(path.relative(fs.realpathSync(path.dirname(dir)), fs.realpathSync(vault)), dir, 'dir');
  } catch {
    // The link is there already, or cannot be made.
  }
}

/** Moves the copies that lie in `.realcheck` to the vault. What cannot be moved now stays usable, and waits. */
export function stowCopies(project: Project): void {
  removeFile(strayMarker(project));
  if (shelfAt(project).vault === undefined) return;
  try {
    for (const id of listDir(statePath(project, 'snapshots'))) stowShelf(shelfAt(project, 'snapshots', id));
    for (const id of listDir(statePath(project, 'ships'))) stowShelf(shelfAt(project, 'ships', id, 'files'));
    stowBackups(shelfAt(project, 'backups'));
  } catch {
    touch(strayMarker(project));
  }
}
