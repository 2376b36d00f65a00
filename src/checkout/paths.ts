import fs from 'node:fs';
import path from 'node:path';
import { isInside, unlessMissing } from '../store/files.ts';

/** The live tree, and the folder that stands for it. */
export interface Move {
  top: string;
  dir: string;
}

/** A path inside the live tree becomes its twin in the checkout; any other stays. */
export function moved({ top, dir }: Move, file: string): string {
  return isInside(top, file) ? path.join(dir, path.relative(top, file)) : file;
}

export function entryAt(file: string): fs.Stats | null {
  return unlessMissing(() => fs.lstatSync(file));
}

/** Windows lets anyone make a junction, but only to a folder. `like` is something of the target's kind. */
export function link(target: string, at: string, like = target): void {
  const isFolder = process.platform === 'win32' && fs.statSync(like, { throwIfNoEntry: false })?.isDirectory();
  fs.symlinkSync(target, at, isFolder ? 'junction' : 'file');
}

/** Copies a symbolic link so that it leads into the checkout wherever it led into the live tree. */
export function copyLink(move: Move, from: string, to: string): void {
  const text = fs.readlinkSync(from);
  const target = path.resolve(path.dirname(from), text);
  const staysTrue = !path.isAbsolute(text) && path.resolve(path.dirname(to), text) === moved(move, target);
  link(staysTrue ? text : moved(move, target), to, from);
}

interface CopyOptions {
  wanted?(file: string): boolean;
  modified?: Date;
}

/** Copies a file, link or folder, but no repository data, socket or pipe. */
export function copyEntry(move: Move, from: string, to: string, options: CopyOptions = {}): void {
  const entry = entryAt(from);
  if (!entry || path.basename(from) === '.git' || options.wanted?.(from) === false) return;
  if (entry.isSymbolicLink()) copyLink(move, from, to);
  else if (entry.isFile()) {
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    // Some systems copy the time too, and a build tool would miss a file that is older than what it replaces.
    const time = options.modified ?? new Date();
    fs.utimesSync(to, time, time);
  } else if (entry.isDirectory()) {
    fs.mkdirSync(to, { recursive: true });
    for (const name of fs.readdirSync(from)) copyEntry(move, path.join(from, name), path.join(to, name), options);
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
