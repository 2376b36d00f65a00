import { belongsToProduct } from '../languages/file-kinds.ts';
import { PACKAGE_MANIFEST } from '../shell/tasks/workspaces.ts';

/** The start of a path that names no module: any `../`, then a folder such as `src/`. */
const SOURCE_ROOT = /^(?:\.\.\/)*(?:(?:src|lib|internal|pkg|cmd)\/)?/;

export function folderOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf('/')));
}

/** The nearest of `folders` that holds the file; the root is the empty string. */
export function nearestFolder(folders: Set<string>, file: string): string {
  let folder = folderOf(file);
  while (folder !== '' && !folders.has(folder)) folder = folderOf(folder);
  return folder;
}

/** The folders with a manifest of their own, which is what every kind of workspace asks of a package. */
export function findPackages(files: string[]): Set<string> {
  const manifests = files.filter((file) => PACKAGE_MANIFEST.test(file) && belongsToProduct(file));
  return new Set(manifests.map(folderOf));
}

/** The package, else the top-level folder or file, that a path lies in. */
export function unitOf(packages: Set<string>, file: string): string {
  const workspacePackage = nearestFolder(packages, file);
  if (workspacePackage) return workspacePackage;
  const end = file.indexOf('/', SOURCE_ROOT.exec(file)?.[0].length);
  // Rust spreads one module over `name.rs` and `name/`.
  return end < 0 ? file.replace(/\.rs$/, '') : file.slice(0, end);
}
