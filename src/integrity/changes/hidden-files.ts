import fs from 'node:fs';
import path from 'node:path';
import { git, splitNul } from '../../git/git.ts';
import { isOwnState } from '../../git/tree.ts';
import { roleByPath } from '../../runners/file-roles.ts';
import { listDir, unlessMissing } from '../../system/files.ts';
import type { GreenCheck } from '../green-check.ts';
import { fromTop } from './live-text.ts';

/** Where runners look for their settings, from the check's directory. */
const USUAL_FOLDERS = ['.', 'test', 'tests', '.cargo'];

const changeTime = (file: string): number | null => unlessMissing(() => fs.lstatSync(file).ctimeMs);

/** Files marked assume-unchanged (a lower-case tag) or skip-worktree, which `git status` passes over. */
function listUnwatched(top: string): string[] {
  return splitNul(git(top, ['ls-files', '-v', '-z']))
    .filter((row) => /^[a-zS]/.test(row))
    .map((row) => row.slice(2));
}

function listUsualPlaces(top: string, cwd: string): string[] {
  return USUAL_FOLDERS.filter((folder) => fs.existsSync(path.join(cwd, folder))).flatMap((folder) => {
    const from = fromTop(top, path.join(cwd, folder));
    return listDir(path.join(cwd, folder)).map((name) => path.posix.join(from, name));
  });
}

/** Files touched since the snapshot that git may not report. Git is asked only if its index or ignore rules changed. */
export async function findHidden({ snapshot, tree: { top }, changed, check }: GreenCheck): Promise<string[]> {
  const since = fs.statSync(snapshot.dir).mtimeMs;
  const isTouched = (file: string): boolean => (changeTime(path.join(top, file)) ?? 0) > since;
  const isLinkedWorktree = changeTime(path.join(top, '.git/HEAD')) === null;
  const rulesChanged = isTouched('.git/info/exclude') || changed.some((file) => file.endsWith('.gitignore'));
  const ignored = rulesChanged ? (await import('../../git/list-files.ts')).listIgnored(top) : [];
  const settings = listUsualPlaces(top, check.cwd).filter((file) => roleByPath(file) === 'config');
  const newlyIgnored = ignored.filter((file) => !isOwnState(file) && ['config', 'test'].includes(roleByPath(file)));
  const unwatched = isLinkedWorktree || isTouched('.git/index') ? listUnwatched(top) : [];
  return [...settings, ...newlyIgnored, ...unwatched].filter((file) => !file.startsWith('../') && isTouched(file));
}
