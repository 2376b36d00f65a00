import type * as z from 'zod/mini';

/** A file's content as an older release wrote it. Nothing about it is checked until the last step has run. */
export type OldFields = Record<string, unknown>;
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
