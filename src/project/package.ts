import fs from 'node:fs';
import path from 'node:path';

/** The package's folder. `src/project`, `dist/bundles` and a project's runtime copy all lie two levels below theirs. */
export const packageRoot: string = path.resolve(import.meta.dirname, '../..');
const isRuntime = path.basename(packageRoot) === 'runtime';

/** Node reads the first, editors the second, and no tool minds the other kinds. */
const KEEPS_ITS_NAME = /(?:^package\.json|\.schema\.json|\.pack|\.txt)$/;

/** A project's copy of `SKILL.md` is `SKILL_md`, so that no linter, formatter or test runner takes it for source. */
export function runtimeName(relative: string): string {
  return KEEPS_ITS_NAME.test(relative) ? relative : relative.replace(/\.([a-z]+)$/, '_$1');
}

/** The name in the package of a file that was found under `packageRoot`. */
function packageName(found: string): string {
  return isRuntime ? found.replace(/_([a-z]+)$/, '.$1') : found;
}

/** Where one of the package's files is, in the package itself or in a project's copy of it. */
export function packagePath(relative: string): string {
  return path.join(packageRoot, isRuntime ? runtimeName(relative) : relative);
}

export function readPackageFile(relative: string): string {
  return fs.readFileSync(packagePath(relative), 'utf8');
}

/** The files below one of the package's folders, relative to it, with `/`, in a fixed order. */
export function packageFiles(folder: string): string[] {
  const namesOf = (entry: fs.Dirent): string[] =>
    entry.isDirectory()
      ? packageFiles(`${folder}/${entry.name}`).map((file) => `${entry.name}/${file}`)
      : [packageName(entry.name)];
  return fs.readdirSync(path.join(packageRoot, folder), { withFileTypes: true }).flatMap(namesOf).sort();
}

export function packageVersion(): string {
  return JSON.parse(readPackageFile('package.json')).version;
}

/** Fills `{{name}}` slots in one pass, so a value that looks like a slot stays text. */
export function fillTemplate(name: string, values: Record<string, string>): string {
  return readPackageFile(`templates/${name}`).replace(/\{\{(\w+)\}\}/g, (slot, key: string) => values[key] ?? slot);
}
