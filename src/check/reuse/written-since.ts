import path from 'node:path';
import { isNodeCache } from '../../checkout/dependencies.ts';
import { isCache } from '../../checkout/ignored-files.ts';
import { realPath } from '../../checkout/paths.ts';
import { isEnvFile } from '../../secrets/file-kinds.ts';
import { SECOND } from '../../system/duration.ts';
import { isInside } from '../../system/files.ts';
import { entriesOf, linkStatOf } from '../../system/lenient-files.ts';

const INSTALLED = /[\\/](?:node_modules|site-packages|vendor)[\\/]/;

/** When a piece of work ran, by the disk's clock. */
export interface Span {
  from: number;
  to: number;
}

function isWatched(file: string): boolean {
  return path.basename(file) !== '.git' && !isCache(file) && !isNodeCache(file);
}

/** The top folder is known by its names, since a host's sandbox moves its time by making and removing empty ones. */
export function namesAt(top: string): string[] {
  const isPlaceholder = (name: string): boolean =>
    name.startsWith('.') && entriesOf(path.join(top, name)).length === 0 && !linkStatOf(path.join(top, name))?.isFile();
  return entriesOf(top)
    .filter((name) => isWatched(path.join(top, name)) && !isPlaceholder(name))
    .sort();
}

/** A check writes reports and builds, but not these. */
function isOnlyRead(file: string): boolean {
  return INSTALLED.test(file) || isEnvFile(path.basename(file));
}

/**
 * Whether anything under `top`, or that a link there leads to, may have been written since the work: ignored files and
 * dependencies too. It is taken to be so if looking takes longer than `budgetMs`.
 */
export function isWrittenSince(top: string, { from, to }: Span, budgetMs: number): boolean {
  const giveUpAt = process.uptime() + budgetMs / SECOND;
  const roots = [realPath(top) ?? top];
  const pending = namesAt(top).map((name) => path.join(top, name));
  for (let file = pending.pop(); file !== undefined; file = pending.pop()) {
    const entry = linkStatOf(file);
    // A device or a socket holds nothing.
    if (entry && !entry.isFile() && !entry.isDirectory() && !entry.isSymbolicLink()) continue;
    if (!entry || entry.ctimeMs >= to || process.uptime() > giveUpAt) return true;
    if (entry.isDirectory()) {
      for (const name of entriesOf(file)) if (isWatched(file + path.sep + name)) pending.push(file + path.sep + name);
      continue;
    }
    if (entry.ctimeMs >= from && isOnlyRead(file)) return true;
    const target = entry.isSymbolicLink() ? realPath(file) : null;
    if (target && !roots.some((root) => isInside(root, target))) {
      roots.push(target);
      pending.push(target);
    }
  }
  return false;
}
