import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import * as z from 'zod/mini';
import { parseJson } from '../../project/formats/stored.ts';
import { packagePath } from '../../project/package.ts';
import type { Env } from '../../project/paths.ts';
import { redact } from '../../secrets/redact.ts';
import { withErrorWatch } from './watch-option.ts';

const ERRORS_FILE = 'errors.jsonl';
const MAX_ERRORS = 1000;

const runtimeErrorSchema = z.object({ kind: z.string(), text: z.string() });
export type RuntimeError = z.output<typeof runtimeErrorSchema>;

const STACK_FRAME = /^\s+at /;
/** What the engine says about a mistake in the code, as opposed to an error that a test provokes on purpose. */
const ENGINE_FAULT =
  /Cannot (?:read|set) propert|Cannot destructure|is not (?:a function|a constructor|defined|iterable)|before initialization|Assignment to constant/;

/** Code may throw a TypeError on purpose, but then the change comes with a test that provokes it. */
export function isMistake({ text }: RuntimeError, testsChanged: boolean): boolean {
  return ENGINE_FAULT.test(text) || (!testsChanged && /\b(?:Type|Reference)Error\b/.test(text));
}

export function parseRuntimeErrors(rows: string): RuntimeError[] {
  return rows.split('\n').flatMap((row) => runtimeErrorSchema.safeParse(parseJson(row)).data ?? []);
}

/** Has every Node process of an attempt write its errors into `folder`. */
export function watchingErrors(env: Env, folder: string): Env {
  return withErrorWatch(env, packagePath('dist/bundles/preload.cjs'), path.join(folder, ERRORS_FILE));
}

interface Reading {
  top: string;
  /** Its secrets are masked. */
  env: Env;
  /** Otherwise only what may be a mistake in the code is kept, since a whole suite logs errors on purpose. */
  keepsAll: boolean;
}

export async function readRuntimeErrors(folder: string, { top, env, keepsAll }: Reading): Promise<RuntimeError[]> {
  const file = path.join(folder, ERRORS_FILE);
  if (!fs.existsSync(file)) return [];
  const errors = new Map<string, RuntimeError>();
  for await (const row of readline.createInterface({ input: fs.createReadStream(file) })) {
    const [error] = errors.size < MAX_ERRORS ? parseRuntimeErrors(row) : [];
    if (!error || !(keepsAll || isMistake(error, false)) || errors.has(identityOf(error))) continue;
    errors.set(identityOf(error), relativeTo(top, { ...error, text: redact(error.text, env) }));
  }
  return [...errors.values()];
}

/** Makes an error read the same in the live tree and in a checkout. */
function relativeTo(top: string, { kind, text }: RuntimeError): RuntimeError {
  return { kind, text: text.replaceAll(`file://${encodeURI(top)}/`, '').replaceAll(`${top}${path.sep}`, '') };
}

/** What stays the same when an error happens again: not its stack, nor the times, ports and ids in it. */
function identityOf({ kind, text }: RuntimeError): string {
  const message = text
    .split('\n')
    .filter((line) => !STACK_FRAME.test(line))
    .join('\n');
  return `${kind}: ${message.replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '#' : word))}`;
}

export function newErrors(errors: RuntimeError[], known: RuntimeError[]): RuntimeError[] {
  const distinct = new Map(errors.map((error) => [identityOf(error), error]));
  for (const error of known) distinct.delete(identityOf(error));
  return [...distinct.values()];
}

/** The message, and the first place in the project's own code. */
export function describeRuntimeError({ kind, text }: RuntimeError): string {
  const lines = text.split('\n');
  const place = lines.find((line) => STACK_FRAME.test(line) && !/\bnode:|node_modules/.test(line));
  return `${kind}: ${lines.filter((line) => !STACK_FRAME.test(line)).join(' ')}${place ? ` ${place.trim()}` : ''}`;
}
