import { UsageError } from '../../system/errors.ts';
import { readText, writeAtomic } from '../../system/files.ts';
import type { Format, OldFields } from './format.ts';
import { revealCommands, stringifyHidingCommands } from './secret-commands.ts';

export class DamagedFile extends UsageError {}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads a file of any version up to the current one: null when it is missing, an error when it is damaged or newer. */
export function readStored<Value>(file: string, format: Format<Value>): Value | null {
  const text = readText(file);
  if (text === null) return null;
  const stored: OldFields = Object(parseJson(text));
  const version = Math.max(1, Number(stored.version) || 1);
  if (version > format.version) {
    throw new UsageError(`${file} was written by a newer realcheck (format ${version}): update realcheck.`);
  }
  if (text.includes('"commandKeptIn":') && !revealCommands(stored, file)) {
    throw new DamagedFile(`${file} needs a command that is gone from the git folder. Delete the file, and arm again.`);
  }
  const current = format.migrations.slice(version - 1).reduce((old, migrate) => migrate(old), stored);
  const parsed = format.schema.safeParse(current);
  if (parsed.success) return parsed.data;
  throw new DamagedFile(`${file} is damaged. Restore it from a backup, or delete it.`);
}

/** For a file that the caller will write anew: a damaged one counts as missing, but a newer one is still refused. */
export function readUnlessDamaged<Value>(file: string, format: Format<Value>): Value | null {
  try {
    return readStored(file, format);
  } catch (error) {
    if (error instanceof DamagedFile) return null;
    throw error;
  }
}

/** For a caller that can do without the file: one that cannot be read, for whatever reason, counts as missing. */
export function readDerived<Value>(file: string, format: Format<Value>): Value | null {
  try {
    return readStored(file, format);
  } catch {
    return null;
  }
}

export function writeStored<Value extends object>(file: string, { version }: Format<Value>, value: Value): void {
  writeAtomic(file, `${stringifyHidingCommands({ version, ...value }, file)}\n`);
}
