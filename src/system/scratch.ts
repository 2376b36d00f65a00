import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { DAY } from './duration.ts';
import { listDir, removeFolder } from './files.ts';
import { removeIfAllowed, statOf } from './lenient-files.ts';
import { pidSpace } from './process/owner.ts';
import { isAlive } from './process/table.ts';

/** The owner of a folder from another sandbox cannot be seen, so only its age says that it was left. */
function isAbandoned(name: string, space: string): boolean {
  const [, owner, ownersSpace = space] = /^realcheck-checkout-(\d+)-(?:(\d+)-)?/.exec(name) ?? [];
  if (!owner) return false;
  if (ownersSpace === space) return !isAlive(Number(owner));
  return (statOf(path.join(os.tmpdir(), name))?.mtimeMs ?? 0) < Date.now() - DAY;
}

/** A private temporary folder, named after this process. Those that a killed process left are removed first. */
export function makeScratch(): string {
  const space = pidSpace().replace(/\D/g, '') || '0';
  for (const name of listDir(os.tmpdir())) if (isAbandoned(name, space)) removeIfAllowed(path.join(os.tmpdir(), name));
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), `realcheck-checkout-${process.pid}-${space}-`)));
}

export async function withScratch<T>(work: (dir: string) => T | Promise<T>): Promise<T> {
  const dir = makeScratch();
  try {
    return await work(dir);
  } finally {
    removeFolder(dir);
  }
}
