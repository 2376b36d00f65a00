import type { Env } from '../../project/paths.ts';

/** An export condition that no package has. It carries the file past a task runner that drops unknown variables. */
const CARRIER = 'realcheck-errors:';
const OWN_OPTIONS = new RegExp(String.raw`--require "(?:[^"\\]|\\.)*" --conditions=${CARRIER}(\S+) ?`);

/** Has every Node process write its errors to `file`. */
export function withErrorWatch(env: Env, preload: string, file: string): Env {
  const own = `--require "${preload.replace(/["\\]/g, '\\$&')}" --conditions=${CARRIER}${encodeURIComponent(file)}`;
  return { ...env, NODE_OPTIONS: `${own} ${env.NODE_OPTIONS ?? ''}`.trimEnd() };
}

export function errorsFile(env: Env): string | null {
  const carried = OWN_OPTIONS.exec(env.NODE_OPTIONS ?? '')?.[1];
  return carried ? decodeURIComponent(carried) : null;
}

/** Takes the watch out of what this process can see. Node 24 also gives it to a test file as arguments. */
export function hideErrorWatch(preload: string): void {
  const rest = process.env.NODE_OPTIONS?.replace(OWN_OPTIONS, '').trimEnd();
  if (rest) process.env.NODE_OPTIONS = rest;
  else delete process.env.NODE_OPTIONS;
  const isOwn = (word: string): boolean =>
    word === `--require=${preload}` || word.startsWith(`--conditions=${CARRIER}`);
  process.execArgv = process.execArgv.filter((word) => !isOwn(word));
}
