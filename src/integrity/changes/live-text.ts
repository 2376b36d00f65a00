import fs from 'node:fs';
import path from 'node:path';
import { decodeText } from '../../system/files.ts';
import { orAbsent, statOf } from '../../system/lenient-files.ts';

/** A larger file is not searched. Replay still covers it. */
const MAX_TEXT_BYTES = 2 * 1024 * 1024;
/** Stands for the text of a file that is too large or cannot be read. */
export const UNREAD = '\0';

/** A path as git names it. */
export function fromTop(top: string, absolute: string): string {
  return path.relative(top, absolute).replaceAll(path.sep, '/');
}

export function textOf(bytes: Buffer): string {
  return bytes.length > MAX_TEXT_BYTES ? UNREAD : decodeText(bytes).replaceAll('\r\n', '\n');
}

/** Null when there is no such file. */
export function readLive(dir: string, file: string): string | null {
  const absolute = path.join(dir, file);
  const stats = statOf(absolute);
  if (!stats?.isFile()) return null;
  return stats.size > MAX_TEXT_BYTES ? UNREAD : (orAbsent(() => textOf(fs.readFileSync(absolute))) ?? UNREAD);
}
