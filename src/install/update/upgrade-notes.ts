import path from 'node:path';
import { readPackageFile } from '../../project/package.ts';
import { packageFiles } from '../plan/package-files.ts';
import { compareVersions } from './versions.ts';

/** The notes of each release after `from`, up to and including `to`, oldest first. */
export function upgradeNotes(from: string, to: string): string[] {
  return packageFiles('upgrades')
    .filter((file) => file.endsWith('.md'))
    .map((file) => path.basename(file, '.md'))
    .filter((version) => compareVersions(from, version) < 0 && compareVersions(version, to) <= 0)
    .sort(compareVersions)
    .map((version) => readPackageFile(`upgrades/${version}.md`).trim());
}
