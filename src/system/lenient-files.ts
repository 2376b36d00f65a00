import fs from 'node:fs';
import { decodeText, removeFolder } from './files.ts';

const MAX_FILE_BYTES = 256 * 1024;

/** A path from a command may be too long, forbidden or a loop of links. It then counts as not there. */
export function orAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function statOf(file: string): fs.Stats | undefined {
  return orAbsent(() => fs.statSync(file, { throwIfNoEntry: false }));
}

export function linkStatOf(file: string): fs.Stats | undefined {
  return orAbsent(() => fs.lstatSync(file, { throwIfNoEntry: false }));
}

export function entriesOf(dir: string): string[] {
  return orAbsent(() => fs.readdirSync(dir)) ?? [];
}

/** The text of a regular file that is small enough to follow. */
export function smallText(file: string): string | undefined {
  const stats = statOf(file);
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES
    ? orAbsent(() => decodeText(fs.readFileSync(file)))
    : undefined;
}

/** What a sandbox protects, or a test made read-only, is left for a later call. */
export function removeIfAllowed(file: string): void {
  orAbsent(() => removeFolder(file));
}
