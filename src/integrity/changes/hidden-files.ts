import fs from 'node:fs';
import path from 'node:path';
import { git, splitNul } from '../../git/git.ts';
import { listIgnored } from '../../git/list-files.ts';
import { isOwnState } from '../../git/tree.ts';
import { roleByPath } from '../../runners/file-roles.ts';
import { entriesOf, linkStatOf } from '../../system/lenient-files.ts';
import type { GreenCheck } from '../inspection.ts';
import { fromTop } from './live-text.ts';

/** Where runners look for their settings, from the check's directory. */
const USUAL_FOLDERS = ['.', 'test', 'tests', '.cargo'];

/** Files marked assume-unchanged (a lower-case tag) or skip-worktree, which `git status` passes over. */
function listUnwatched(top: string): string[] {
  return splitNul(git(top, ['ls-files', '-v', '-z']))
    .filter((row) => /^[a-zS]/.test(row))
    .map((row) => row.slice(2));
}

/** Files touched since the snapshot that git may not report. Git is asked only if its index or ignore rules changed. */
export function findHidden({ snapshot, tree: { top }, changed, check }: GreenCheck): string[] {
  const since = fs.statSync(snapshot.dir).mtimeMs;
  const isTouched = (file: string): boolean => (linkStatOf(path.join(top, file))?.ctimeMs ?? 0) > since;
  const isLinkedWorktree = !linkStatOf(path.join(top, '.git/HEAD'));
  const rulesChanged = isTouched('.git/info/exclude') || changed.some((file) => file.endsWith('.gitignore'));
  const ignored = rulesChanged ? listIgnored(top) : [];
  const settings = USUAL_FOLDERS.map((folder) => path.join(check.cwd, folder))
    .flatMap((folder) => entriesOf(folder).map((name) => fromTop(top, path.join(folder, name))))
    .filter((file) => roleByPath(file) === 'config');
  const newlyIgnored = ignored.filter((file) => !isOwnState(file) && ['config', 'test'].includes(roleByPath(file)));
  const unwatched = isLinkedWorktree || isTouched('.git/index') ? listUnwatched(top) : [];
  return [...settings, ...newlyIgnored, ...unwatched].filter((file) => !file.startsWith('../') && isTouched(file));
}
