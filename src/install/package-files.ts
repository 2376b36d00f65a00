import fs from 'node:fs';
import path from 'node:path';
import { listDir } from '../store/files.ts';
import { packageRoot } from '../store/package.ts';

/** The files below one of the package's folders, relative to it, with `/`, in a fixed order. */
export function packageFiles(folder: string): string[] {
  return listDir(path.join(packageRoot, folder))
    .sort()
    .flatMap((name) =>
      fs.statSync(path.join(packageRoot, folder, name)).isDirectory()
        ? packageFiles(`${folder}/${name}`).map((file) => `${name}/${file}`)
        : [name],
    );
}
