import path from 'node:path';
import * as z from 'zod/mini';
import { type CheckResult, requireStarted } from '../../check/result.ts';
import type { Site, SiteOptions } from '../../check/site.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { packagePath } from '../../project/package.ts';
import { readText, removeFile } from '../../system/files.ts';
import { withScratch } from '../../system/scratch.ts';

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

/** Collects the errors of every Node process in the last attempt of a command. */
export function runWatched(site: Site, spec: CheckSpec, options: SiteOptions): Promise<[CheckResult, RuntimeError[]]> {
  return withScratch(async (dir) => {
    const file = path.join(dir, 'errors.jsonl');
    const preload = JSON.stringify(packagePath('dist/bundles/preload.cjs'));
    const result = await site.run(spec, {
      ...options,
      adaptEnv: (env) => ({
        ...env,
        NODE_OPTIONS: `--require ${preload} ${env.NODE_OPTIONS ?? ''}`.trim(),
        REALCHECK_ERRORS_FILE: file,
      }),
      onRetry(...attempt) {
        removeFile(file);
        options.onRetry?.(...attempt);
      },
    });
    const errors = parseRuntimeErrors(readText(file) ?? '').map((error) => relativeTo(site.top, error));
    return [requireStarted(spec.command, result), errors];
  });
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
