import type { Env } from '../../../project/paths.ts';
import { FOLDER_VARIABLE } from '../adapter.ts';

/** An export condition that no package has. It carries the folder past turbo, which drops unknown variables. */
const CARRIER = 'realcheck-tests:';
const OWN_OPTIONS = new RegExp(String.raw`--require "(?:[^"\\]|\\.)*" --conditions=${CARRIER}(\S+) ?`);

/** The preload's path outlives the attempt, so a daemon that the check started can still start Node. */
export function withPreload(env: Env, preload: string, folder: string): Env {
  const own = `--require "${preload.replace(/["\\]/g, '\\$&')}" --conditions=${CARRIER}${encodeURIComponent(folder)}`;
  return { ...env, NODE_OPTIONS: env.NODE_OPTIONS ? `${own} ${env.NODE_OPTIONS}` : own };
}

/** Null below a runner, which has dropped the variable or the options. */
export function attemptFolder(env: Env): string | null {
  const carried = OWN_OPTIONS.exec(env.NODE_OPTIONS ?? '')?.[1];
  return carried && (env[FOLDER_VARIABLE] || env.TURBO_HASH) ? decodeURIComponent(carried) : null;
}

export function removePreload(env: Env): void {
  const rest = env.NODE_OPTIONS?.replace(OWN_OPTIONS, '').trimEnd();
  if (rest) env.NODE_OPTIONS = rest;
  else delete env.NODE_OPTIONS;
  delete env[FOLDER_VARIABLE];
}

/** Node 24 turns NODE_OPTIONS into arguments for the test files that it starts. */
export function isPreloadArgument(argument: string): boolean {
  return argument === `--require=${__filename}` || argument.startsWith(`--conditions=${CARRIER}`);
}
