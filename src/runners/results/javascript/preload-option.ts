import type { Env } from '../../../project/paths.ts';

/** A preload in NODE_OPTIONS, with one value for it. */
export interface PreloadOption {
  add(env: Env, preload: string, value: string): Env;
  valueIn(env: Env): string | null;
  remove(env: Env): void;
  /** Node 24 turns NODE_OPTIONS into arguments for the test files that it starts. */
  isArgument(argument: string, preload: string): boolean;
}

/**
 * The value travels as an export condition that no package has, since turbo drops unknown variables.
 * The preload's own path outlives the attempt, so a daemon that the check started can still start Node.
 */
export function preloadOption(name: string): PreloadOption {
  const carrier = `--conditions=realcheck-${name}:`;
  const own = new RegExp(String.raw`--require "(?:[^"\\]|\\.)*" ${carrier}(\S+) ?`);
  return {
    add(env, preload, value) {
      const options = `--require "${preload.replace(/["\\]/g, '\\$&')}" ${carrier}${encodeURIComponent(value)}`;
      return { ...env, NODE_OPTIONS: `${options} ${env.NODE_OPTIONS ?? ''}`.trimEnd() };
    },
    valueIn(env) {
      const carried = own.exec(env.NODE_OPTIONS ?? '')?.[1];
      return carried ? decodeURIComponent(carried) : null;
    },
    remove(env) {
      const rest = env.NODE_OPTIONS?.replace(own, '').trimEnd();
      if (rest) env.NODE_OPTIONS = rest;
      else delete env.NODE_OPTIONS;
    },
    isArgument: (argument, preload) => argument === `--require=${preload}` || argument.startsWith(carrier),
  };
}
