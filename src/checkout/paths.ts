import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../system/files.ts';

export function entryAt(file: string): fs.Stats | null {
  return unlessMissing(() => fs.lstatSync(file));
}

export function realPath(file: string): string | null {
  try {
    return fs.realpathSync(file);
  } catch {
    // Missing, closed to this user, or a loop of links.
    return null;
  }
}

/** Empty for a folder that is missing or closed to this user. */
export function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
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
