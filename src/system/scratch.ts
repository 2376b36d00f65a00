import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listDir, removeFolder } from './files.ts';
import { removeIfAllowed } from './lenient-files.ts';
import { isAlive } from './process/table.ts';

/** A private temporary folder, named after this process. Those that a killed process left are removed first. */
export function makeScratch(): string {
  for (const name of listDir(os.tmpdir())) {
    const owner = /^realcheck-checkout-(\d+)-/.exec(name)?.[1];
    if (owner && !isAlive(Number(owner))) removeIfAllowed(path.join(os.tmpdir(), name));
  }
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), `realcheck-checkout-${process.pid}-`)));
}

export async function withScratch<T>(work: (dir: string) => T | Promise<T>): Promise<T> {
  const dir = makeScratch();
  try {
    return await work(dir);
  } finally {
    removeFolder(dir);
  }
}
