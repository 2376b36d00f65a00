import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** Each file and link under a folder, with its content, by path. */
export function fingerprint(dir) {
  const rows = fs.readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(dir, entry.name);
    if (entry.isDirectory()) return Object.entries(fingerprint(file));
    return [[file, entry.isSymbolicLink() ? fs.readlinkSync(file) : hash('sha1', fs.readFileSync(file))]];
  });
  return Object.fromEntries(rows);
}
