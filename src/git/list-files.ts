import fs from 'node:fs';
import path from 'node:path';
import { git, splitNul } from './git.ts';

function listFiles(dir: string, ...flags: string[]): string[] {
  const listed = git(dir, ['ls-files', '-z', '--others', '--exclude-standard', ...flags]);
  return splitNul(listed).map((file) => file.replace(/\/$/, ''));
}

/** The ignored files, and the folders that hold nothing else. Parents come first. */
export const listIgnored = (dir: string): string[] => listFiles(dir, '--ignored', '--directory');

/** The new files that are not ignored, and the folders that hold nothing else. */
export const listUntracked = (dir: string): string[] => listFiles(dir, '--directory');

/** The tracked files, and the new ones that are not ignored. */
export const listUnignored = (dir: string): string[] => listFiles(dir, '--cached');

/** The unignored files, less those that were deleted. */
export const listPresent = (dir: string): string[] =>
  listUnignored(dir).filter((file) => fs.existsSync(path.join(dir, file)));
