import fs from 'node:fs';
import path from 'node:path';

/** The package's folder. `src/store`, `dist/bundles` and a project's runtime copy all lie two levels below theirs. */
export const packageRoot: string = path.resolve(import.meta.dirname, '../..');

export function readPackageFile(relative: string): string {
  return fs.readFileSync(path.join(packageRoot, relative), 'utf8');
}

export function packageVersion(): string {
  return JSON.parse(readPackageFile('package.json')).version;
}

/** Fills `{{name}}` slots in one pass, so a value that looks like a slot stays text. */
export function fillTemplate(name: string, values: Record<string, string>): string {
  return readPackageFile(`templates/${name}`).replace(/\{\{(\w+)\}\}/g, (slot, key: string) => values[key] ?? slot);
}
