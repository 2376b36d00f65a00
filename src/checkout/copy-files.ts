import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { errorCode, UsageError } from '../system/errors.ts';
import { removeFolder } from '../system/files.ts';
import { entriesOf } from '../system/lenient-files.ts';
import { type CopiedFolder, isMirrored, type Mirror, retarget, twinOf } from './mirror.ts';
import { entryAt, realPath, walk } from './paths.ts';

// Files are always copied, as reflinks where the disk has them. A symbolic or hard link would let a write through.

const MAX_RETARGETED_BYTES = 1024 * 1024;
/** Where installers and people write full paths: scripts, dotfiles such as `.env`, and records of editable installs. */
const HOLDS_PATHS =
  /\/(?:\.?bin|Scripts|\.prisma\/client)\/[^/]+$|\/(?:\.[^/]+|__editable__[^/]+|direct_url\.json|pyvenv\.cfg|Makefile)$|\.(?:pth|egg-link|sh)$/;
const THIRD_PARTY = /\/(?:node_modules|site-packages|vendor|target)\//;

function mayNameLiveFolder({ top }: Mirror, liveFile: string): boolean {
  const name = liveFile.replaceAll(path.sep, '/');
  // In source code, a top such as `/app` is more often a route than a path.
  const isDistinct = path.dirname(top) !== path.parse(top).root;
  return HOLDS_PATHS.test(name) || (isDistinct && !THIRD_PARTY.test(name.replace(top, '')));
}

/** Turns the full paths in the copy of a text file towards the copy. */
export function retargetFile(mirror: Mirror, liveFile: string): void {
  const file = twinOf(mirror, liveFile);
  const entry = mayNameLiveFolder(mirror, liveFile) ? entryAt(file) : null;
  if (!entry?.isFile() || entry.size > MAX_RETARGETED_BYTES) return;
  const bytes = fs.readFileSync(file);
  if (bytes.includes(0) || !isUtf8(bytes)) return;
  const text = bytes.toString();
  const retargeted = retarget(mirror, text);
  if (retargeted === text) return;
  fs.unlinkSync(file);
  fs.writeFileSync(file, retargeted, { mode: entry.mode });
}

/** Windows lets anyone make a junction, but only to a folder. `like` is something of the target's kind. */
export function link(target: string, at: string, like: string): void {
  const isFolder = process.platform === 'win32' && fs.statSync(like, { throwIfNoEntry: false })?.isDirectory();
  fs.symlinkSync(target, at, isFolder ? 'junction' : 'file');
}

/** Makes the copy of the link `liveLink`, which reads `text`. One that leads out of the copy is left for later. */
export function copyLink(mirror: Mirror, liveLink: string, text: string): void {
  const at = twinOf(mirror, liveLink);
  const named = path.resolve(path.dirname(liveLink), text);
  if (isMirrored(mirror, named)) link(path.isAbsolute(text) ? twinOf(mirror, named) : text, at, named);
  else mirror.linksOut.push({ at, target: realPath(named) ?? named });
}

export interface CopyOptions {
  wanted?(liveFile: string): boolean;
  /** The time that the copies get. By default it is now, so that a build tool sees them as new. */
  modified?: Date | 'kept';
  /** An earlier copy that lies in the twin's place, of which all that is still right is kept. */
  earlier?: CopiedFolder;
}

/** Whether neither a file nor its earlier copy has changed. One that may hold the copy's path is never kept. */
function isStillRight(mirror: Mirror, from: string, live: fs.Stats, copy: fs.Stats, earlier: CopiedFolder): boolean {
  const isAlike = copy.size === live.size && Math.abs(copy.mtimeMs - live.mtimeMs) < 1;
  const isUntouched = live.ctimeMs < earlier.startedAt && copy.ctimeMs <= earlier.endedAt + 1;
  return live.isFile() && copy.isFile() && isAlike && isUntouched && !mayNameLiveFolder(mirror, from);
}

/** Removes from an earlier copy what differs from the live entry. True if nothing is left to copy. */
function reconcile(mirror: Mirror, from: string, live: fs.Stats | null, earlier: CopiedFolder): boolean {
  const to = twinOf(mirror, from);
  const copy = entryAt(to);
  if (!copy) return false;
  if (live && isStillRight(mirror, from, live, copy, earlier)) return true;
  if (live?.isDirectory() && copy.isDirectory()) fs.chmodSync(to, copy.mode | 0o700);
  else if (copy.isDirectory()) removeFolder(to);
  else fs.unlinkSync(to);
  return false;
}

function copyFile(mirror: Mirror, from: string, entry: fs.Stats, { modified = new Date() }: CopyOptions): void {
  mirror.room -= entry.size;
  if (mirror.room < 0) {
    throw new UsageError('a copy of the project would fill over half of the free space in the temporary folder');
  }
  const to = twinOf(mirror, from);
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  retargetFile(mirror, from);
  const seconds = (modified === 'kept' ? entry.mtimeMs : modified.getTime()) / 1000;
  fs.utimesSync(to, seconds, seconds);
}

/** Copies a file, link or folder to its twin, but no repository data, socket or pipe. */
export function copyEntry(mirror: Mirror, from: string, options: CopyOptions = {}): void {
  const { earlier, wanted } = options;
  const isWanted = path.basename(from) !== '.git' && from !== mirror.base && wanted?.(from) !== false;
  try {
    const entry = isWanted ? entryAt(from) : null;
    if (earlier && reconcile(mirror, from, entry, earlier)) return;
    if (entry?.isSymbolicLink()) copyLink(mirror, from, fs.readlinkSync(from));
    else if (entry?.isFile()) copyFile(mirror, from, entry, options);
    else if (entry?.isDirectory()) {
      const to = twinOf(mirror, from);
      fs.mkdirSync(to, { recursive: true });
      const names = new Set([...entriesOf(from), ...(earlier ? entriesOf(to) : [])]);
      for (const name of names) copyEntry(mirror, path.join(from, name), options);
    }
  } catch (error) {
    // What the user cannot read, such as a container's volume, their check cannot read either.
    if (errorCode(error) !== 'EACCES' && errorCode(error) !== 'ENOENT') throw error;
  }
}

export interface SizeLimit {
  bytes: number;
  files: number;
}

/** The bytes under a path, or infinity once it passes the limit. */
export function sizeOf(root: string, limit: SizeLimit, wanted: (file: string) => boolean): number {
  let [bytes, files] = [0, 0];
  for (const [, { size }] of walk(root, (file) => path.basename(file) !== '.git' && wanted(file))) {
    bytes += size;
    if (bytes > limit.bytes || ++files > limit.files) return Infinity;
  }
  return bytes;
}
