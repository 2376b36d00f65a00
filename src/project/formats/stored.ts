import type * as z from 'zod/mini';
import { UsageError } from '../../system/errors.ts';
import { readText, writeAtomic } from '../../system/files.ts';
import { orAbsent } from '../../system/lenient-files.ts';
import { revealCommands, stringifyHidingCommands } from './secret-commands.ts';

/** A file's content as an older release wrote it. Nothing about it is checked until the last step has run. */
type OldFields = Record<string, unknown>;
export type Migration = (old: OldFields) => OldFields;

/** One kind of stored JSON file. */
export interface Format<Value> {
  schema: z.ZodMiniType<Value>;
  /** The first step turns version 1 into version 2, and so on. A released step never changes. */
  migrations: Migration[];
  version: number;
}

/** To change a format, change its schema and append a step: that raises its version. */
export function defineFormat<Value>(schema: z.ZodMiniType<Value>, migrations: Migration[] = []): Format<Value> {
  return { schema, migrations, version: migrations.length + 1 };
}

/** A step that migrates one field, unless that is null or absent. */
export function inField(name: string, migrate: Migration): Migration {
  return (old) => (old[name] ? { ...old, [name]: migrate(old[name] as OldFields) } : old);
}

/** The steps of a format that holds another in one field, and so changes whenever that one does. */
export function migrationsOfField(name: string, { migrations }: Format<unknown>): Migration[] {
  return migrations.map((migrate) => inField(name, migrate));
}

export class DamagedFile extends UsageError {}

export function parseJson(text: string): unknown {
  return orAbsent(() => JSON.parse(text));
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
  return orAbsent(() => readStored(file, format)) ?? null;
}

export function writeStored<Value extends object>(file: string, { version }: Format<Value>, value: Value): void {
  writeAtomic(file, `${stringifyHidingCommands({ version, ...value }, file)}\n`);
}
