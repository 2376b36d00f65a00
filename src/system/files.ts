import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from './errors.ts';

/** The value of `read`, or null when its path does not exist. */
export function unlessMissing<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return null;
    throw error;
  }
}

export function decodeText(bytes: Buffer): string {
  return bytes.toString().replace(/^\ufeff/, '');
}

/** A file's text without its BOM, or null when there is no such file. */
export function readText(file: string): string | null {
  return unlessMissing(() => decodeText(fs.readFileSync(file)));
}

export function listDir(dir: string): string[] {
  return unlessMissing(() => fs.readdirSync(dir)) ?? [];
}

export function removeFile(file: string): void {
  unlessMissing(() => fs.unlinkSync(file));
}

export function removeFolder(folder: string): void {
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Has `write` make the file under another name first, so that a kill never leaves half of it. */
export function replaceFile(file: string, write: (temporary: string) => void, folderMode?: number): void {
  const temporary = `${file}.${process.pid}.tmp`;
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: folderMode });
  try {
    write(temporary);
    fs.renameSync(temporary, file);
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
}

/** Replaces one of realcheck's own files in one step. It is private to the user unless `mode` says otherwise. */
export function writeAtomic(file: string, data: string | Uint8Array, mode = 0o600): void {
  replaceFile(file, (temporary) => fs.writeFileSync(temporary, data, { mode }));
}

/** Creates an empty marker file, or refreshes its time. */
export function touch(file: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, '');
}

/** Removes the entries of `dir` beyond the newest `keep`, sparing those that `inUse` names. */
export function pruneDir(dir: string, keep: number, inUse: (name: string) => boolean = () => false): void {
  const names = listDir(dir);
  if (names.length <= keep) return;
  const old = names
    .map((name) => ({ name, time: fs.lstatSync(path.join(dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .slice(keep);
  for (const { name } of old) if (!inUse(name)) removeFolder(path.join(dir, name));
}

export function isInside(dir: string, file: string): boolean {
  const relative = path.relative(dir, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}
