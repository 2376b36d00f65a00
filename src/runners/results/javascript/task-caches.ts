import fs from 'node:fs';
import path from 'node:path';
import type { Program } from './program.ts';
import { asksAnything, readRequest } from './request.ts';

// A task cache would keep the exit 0 of a partial or tolerant run, and replay it as a pass of the whole suite.

/** In the attempt's folder, once turbo has been told to store nothing. */
const TURBO_MARK = 'turbo-stores-nothing';
const TURBO_CACHE_OPTION = /^--(?:cache=|(?:force|no-cache|remote-only|remote-cache-read-only)(?:=|$))/;
const TURBO_CACHE_VARIABLES = ['TURBO_CACHE', 'TURBO_FORCE', 'TURBO_REMOTE_ONLY', 'TURBO_REMOTE_CACHE_READ_ONLY'];

export const turbo: Program = {
  entry: /^(.*\/turbo)\/bin\/turbo$/,
  attach(folder) {
    if (!asksAnything(readRequest(folder))) return;
    const { argv, env } = process;
    const own = argv.splice(2, argv.includes('--') ? argv.indexOf('--') - 2 : argv.length);
    const joined = own
      .join('\0')
      .replace(/(^|\0)--cache\0/, '$1--cache=')
      .split('\0');
    const isForced =
      /^(?:1|true)$/.test(env.TURBO_FORCE ?? '') ||
      [...joined, `--cache=${env.TURBO_CACHE ?? ':r'}`].some((option) =>
        /^--force(?:=true)?$|^--cache=(?!.*:w?r)/.test(option),
      );
    // Its other commands, such as `prune`, take no such option.
    const runsTasks = !/^(?:bin|daemon|gen|generate|info|ls|prune|query|telemetry|boundaries|--version)$/.test(
      own[0] ?? '',
    );
    if (!runsTasks) {
      argv.splice(2, 0, ...own);
      return;
    }
    for (const name of TURBO_CACHE_VARIABLES) delete env[name];
    const kept = joined.filter((option) => !TURBO_CACHE_OPTION.test(option));
    argv.splice(2, 0, ...kept, '--no-cache', ...(isForced ? ['--force'] : []));
    fs.writeFileSync(path.join(folder, TURBO_MARK), '');
  },
};

export const nx: Program = {
  entry: /^(.*\/(?:nx|lerna))\/(?:(?:dist\/)?bin\/nx|dist\/cli)\.js$/,
  attach(folder) {
    if (asksAnything(readRequest(folder))) process.env.NX_SKIP_NX_CACHE = 'true';
  },
};

/** A runner for which this holds follows no request. */
export function mayBeCached(folder: string): boolean {
  if (!asksAnything(readRequest(folder))) return false;
  const { TURBO_HASH, NX_TASK_HASH, NX_SKIP_NX_CACHE, npm_lifecycle_script } = process.env;
  if (TURBO_HASH) return !fs.existsSync(path.join(folder, TURBO_MARK));
  return NX_TASK_HASH ? NX_SKIP_NX_CACHE !== 'true' : npm_lifecycle_script === 'wireit';
}
