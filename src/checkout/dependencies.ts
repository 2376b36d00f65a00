import fs from 'node:fs';
import path from 'node:path';
import { copyEntry } from './copy-files.ts';
import type { Mirror } from './mirror.ts';
import { takeSpare } from './spares.ts';

const VENDORED =
  /(?:^|\/)(?:node_modules|vendor|\.bundle|\.yarn|\.pixi|\.direnv)(?:\/|$)|(?:^|\/)\.pnp\.[\w.]+$|\.egg-info$/;
/** These may hold code compiled from the live tree, or the results of its tasks. */
const NODE_CACHE = /[\\/]node_modules[\\/]\.(?:cache|vite|vitest|tmp|temp|pnpm-task-run-state)[^\\/]*$/;
/** In Cargo's `target`, only the compiled libraries save time. */
const CARGO_LIBRARY = /^(?:[^/]+(?:\/(?:(?:\.fingerprint|build)(?:\/.*)?|deps(?:\/.*\..*)?))?)?$/;

export const isNodeCache = (file: string): boolean => NODE_CACHE.test(file);

export function isPythonEnvironment(folder: string): boolean {
  return ['pyvenv.cfg', 'conda-meta'].some((name) => fs.existsSync(path.join(folder, name)));
}

export function isCargoTarget(folder: string): boolean {
  return path.basename(folder) === 'target' && fs.existsSync(path.join(folder, '../Cargo.toml'));
}

/** Whether an ignored path, given from the top, holds installed packages. */
export function isDependency(top: string, file: string): boolean {
  const absolute = path.join(top, file);
  return VENDORED.test(file) || isPythonEnvironment(absolute) || isCargoTarget(absolute);
}

/** Times are kept, since Python and Cargo compile again whatever looks newer. */
export function copyDependency(mirror: Mirror, folder: string): void {
  const isNeeded = isCargoTarget(folder)
    ? (file: string): boolean => CARGO_LIBRARY.test(path.relative(folder, file).replaceAll(path.sep, '/'))
    : (file: string): boolean => !isNodeCache(file);
  const copied = { folder, files: 0, startedAt: Date.now() };
  const wanted = (file: string): boolean => {
    copied.files++;
    return isNeeded(file);
  };
  copyEntry(mirror, folder, { wanted, modified: 'kept', earlier: takeSpare(mirror, folder) });
  mirror.dependencies.push({ ...copied, endedAt: Date.now() });
}
