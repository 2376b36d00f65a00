import fs from 'node:fs';
import path from 'node:path';
import { git, splitNul } from './git.ts';

function listFiles(dir: string, ...flags: string[]): string[] {
  return splitNul(git(dir, ['ls-files', '-z', '--others', '--exclude-standard', ...flags]));
}

const withoutSlashes = (entries: string[]): string[] => entries.map((entry) => entry.replace(/\/$/, ''));

/** The ignored files, and the folders that hold nothing else, which end in `/`. Parents come first. */
export const ignoredEntries = (dir: string, pathspec = '.'): string[] =>
  listFiles(dir, '--ignored', '--directory', '--', pathspec);

export const listIgnored = (dir: string): string[] => withoutSlashes(ignoredEntries(dir));

/** The new files that are not ignored, and the folders that hold nothing else. */
export const listUntracked = (dir: string): string[] => withoutSlashes(listFiles(dir, '--directory'));

/** The tracked files, and the new ones that are not ignored. */
export const listUnignored = (dir: string): string[] => withoutSlashes(listFiles(dir, '--cached'));

/** The tracked files that ignore files of this name, in any folder, match. */
export const listTrackedMatching = (dir: string, ignoreFile: string): string[] =>
  splitNul(git(dir, ['ls-files', '-z', '--cached', '--ignored', `--exclude-per-directory=${ignoreFile}`]));

/** The unignored files, less those that were deleted. */
export const listPresent = (dir: string): string[] =>
  listUnignored(dir).filter((file) => fs.existsSync(path.join(dir, file)));
