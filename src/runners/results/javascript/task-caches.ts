import fs from 'node:fs';
import path from 'node:path';

// A task cache would keep the exit 0 of a partial or tolerant run, and replay it as a pass of the whole suite.

/** In the attempt's folder, named after a turbo that was told to store nothing. */
const READ_ONLY_MARK = 'turbo-stores-nothing';

/** A runner for which this holds follows no request. */
export function mayBeCached(folder: string): boolean {
  const { TURBO_HASH, NX_TASK_HASH, npm_lifecycle_script } = process.env;
  if (TURBO_HASH) return !fs.existsSync(path.join(folder, READ_ONLY_MARK));
  return Boolean(NX_TASK_HASH) || npm_lifecycle_script === 'wireit';
}
