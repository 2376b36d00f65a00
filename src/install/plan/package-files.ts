import fs from 'node:fs';
import path from 'node:path';
import { packageName, packageRoot } from '../../project/package.ts';

/** The files below one of the package's folders, relative to it, with `/`, in a fixed order. */
export function packageFiles(folder: string): string[] {
  const namesOf = (entry: fs.Dirent): string[] =>
    entry.isDirectory()
      ? packageFiles(`${folder}/${entry.name}`).map((file) => `${entry.name}/${file}`)
      : [packageName(entry.name)];
  return fs.readdirSync(path.join(packageRoot, folder), { withFileTypes: true }).flatMap(namesOf).sort();
}
