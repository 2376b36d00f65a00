import fs from 'node:fs';
import path from 'node:path';
import { siblingProjects } from '../../git/worktrees.ts';
import { findUp, projectAt, STATE_DIR } from '../../project/paths.ts';
import type { PatternEdit } from '../edit/ignore-list.ts';
import { commonGitFolder } from '../main-checkout.ts';
import { isWritable } from '../write/write-change.ts';
import { planIgnoreList } from './ignore-lists.ts';
import type { InstallPlan } from './install-plan.ts';

// `.git/info/exclude` holds on every branch, and an edit of it needs no commit.

/** Relative to the project's root. A leading `!` un-ignores a file. */
export const STATE_PATTERNS = [`${STATE_DIR}/*`, `!${STATE_DIR}/config.yaml`, `!${STATE_DIR}/.gitignore`];

/** A sandboxed agent may not write the file, and then it is left for the next `init` or `migrate`. */
function editExclude(plan: InstallPlan, patterns: string[], edit: (anchored: string[]) => PatternEdit): void {
  const top = findUp(plan.root, '.git');
  const folder = top && commonGitFolder(top);
  if (!top || !folder) return;
  const file = path.join(folder, 'info/exclude');
  if (!isWritable(file) || !isWritable(path.dirname(file))) return;
  const below = path.relative(top, plan.root).split(path.sep).filter(Boolean);
  const prefix = ['', ...below.map((name) => name.replace(/[\\*?[]/g, '\\$&')), ''].join('/');
  const anchor = (pattern: string): string => pattern.replace(/^!?/, (sign) => sign + prefix);
  planIgnoreList(plan, file, edit(patterns.map((pattern) => Buffer.from(anchor(pattern)).toString('latin1'))));
}

/** Keeps files of this machine out of `git status` and `git add`. */
export function planExclude(plan: InstallPlan, patterns: string[]): void {
  editExclude(plan, patterns, (added) => (present) => [...present, ...added]);
}

export function planInclude(plan: InstallPlan, patterns: string[]): void {
  editExclude(plan, patterns, (removed) => (present) => present.filter((pattern) => !removed.includes(pattern)));
}

/** All worktrees share the patterns, so the last one that has `file` removes them. */
export function planExcludeRemoval(plan: InstallPlan, file: string, patterns: string[] = [file]): void {
  const isNeeded = siblingProjects(projectAt(plan.root)).some(({ root }) => fs.existsSync(path.join(root, file)));
  if (!isNeeded) planInclude(plan, patterns);
}
