import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Lends a private temporary folder. It is named like a checkout, so that one left by a kill is cleared too. */
export async function withScratch<T>(work: (dir: string) => T | Promise<T>): Promise<T> {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), `realcheck-checkout-${process.pid}-`));
  try {
    return await work(dir);
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}
