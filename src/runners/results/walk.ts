import fs from 'node:fs';
import path from 'node:path';
import { orAbsent } from '../../system/lenient-files.ts';

/** The files below `root`, shallowest first, named from it with `/`. No link to a folder is followed. */
export function* filesBelow(root: string, enters: (folder: string) => boolean): Generator<string> {
  const folders = [''];
  for (const folder of folders) {
    for (const entry of orAbsent(() => fs.readdirSync(path.join(root, folder), { withFileTypes: true })) ?? []) {
      const name = folder + entry.name;
      if (!entry.isDirectory()) yield name;
      else if (entry.name !== 'node_modules' && entry.name !== '.git' && enters(name)) folders.push(`${name}/`);
    }
  }
}
