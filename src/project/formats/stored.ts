import type * as z from 'zod/mini';
import { UsageError } from '../../system/errors.ts';
import { readText, writeAtomic } from '../../system/files.ts';
import { revealCommands, stringifyHidingCommands } from './secret-commands.ts';

/** The version that every stored format carries. */
export const FORMAT_VERSION = 1;

export class DamagedFile extends UsageError {}

function refuseNewerFormat(file: string, version: unknown): void {
  if (typeof version !== 'number' || version <= FORMAT_VERSION) return;
  throw new UsageError(`${file} was written by a newer realcheck (format ${version}): update realcheck.`);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads one of realcheck's JSON files: null when it is missing, an error when it is damaged or too new. */
export function readStored<Schema extends z.ZodMiniType>(file: string, schema: Schema): z.output<Schema> | null {
  const text = readText(file);
  if (text === null) return null;
  const value = parseJson(text);
  refuseNewerFormat(file, (value as { version?: unknown } | null | undefined)?.version);
  if (text.includes('"commandKeptIn":') && !revealCommands(value, file)) {
    throw new DamagedFile(`${file} needs a command that is gone from the git folder. Delete the file, and arm again.`);
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new DamagedFile(`${file} is damaged. Restore it from a backup, or delete it.`);
}

/** For a file that can be worked out again: a damaged one counts as missing. */
export function readDerived<Schema extends z.ZodMiniType>(file: string, schema: Schema): z.output<Schema> | null {
  try {
    return readStored(file, schema);
  } catch {
    return null;
  }
}

export function writeStored(file: string, value: object): void {
  writeAtomic(file, `${stringifyHidingCommands({ version: FORMAT_VERSION, ...value }, file)}\n`);
}
