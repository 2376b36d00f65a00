import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../system/files.ts';
import { entriesOf, orAbsent } from '../system/lenient-files.ts';

export function entryAt(file: string): fs.Stats | null {
  return unlessMissing(() => fs.lstatSync(file));
}

/** Null for a path that is missing, closed to this user, or a loop of links. */
export function realPath(file: string): string | null {
  return orAbsent(() => fs.realpathSync(file)) ?? null;
}

/** `root` and all that is under it, nearest first. It follows no link, and enters nothing that is not `wanted`. */
export function* walk(root: string, wanted: (file: string) => boolean): Generator<[string, fs.Stats]> {
  const pending = [root];
  for (const file of pending) {
    const entry = wanted(file) ? entryAt(file) : null;
    if (entry) yield [file, entry];
    if (entry?.isDirectory()) for (const name of entriesOf(file)) pending.push(path.join(file, name));
  }
}

/** The link or file that stands where `file` needs a folder. A write through it could leave the checkout. */
export function obstacleAbove(dir: string, file: string): string | null {
  let folder = dir;
  for (const name of path.relative(dir, file).split(path.sep).slice(0, -1)) {
    folder = path.join(folder, name);
    if (entryAt(folder)?.isDirectory() === false) return folder;
  }
  return null;
}
