import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../store/files.ts';
import { hashOf, type Plan } from './plan.ts';
import { planAddition, planRemoval } from './plan-shared-file.ts';

const NOTE = '# realcheck: hook entries for this machine';
const OWNED = 'git#exclude';

/** The folder that all of a repository's worktrees share. Asking git would double the time of a `migrate`. */
export function commonGitFolder(root: string): string | null {
  const dotGit = path.join(root, '.git');
  const stat = fs.statSync(dotGit, { throwIfNoEntry: false });
  if (!stat) return null;
  const own = stat.isFile() ? path.resolve(root, (readText(dotGit) ?? '').replace('gitdir:', '').trim()) : dotGit;
  return fs.existsSync(own) ? path.resolve(own, readText(path.join(own, 'commondir'))?.trim() ?? '') : null;
}

function excludeFile(plan: Plan): string | null {
  const folder = commonGitFolder(plan.root);
  return folder && path.join(folder, 'info/exclude');
}

const lines = (file: string): string => `${NOTE}\n/${file}\n`;

/** Keeps a new machine-local file out of `git status`, without an edit that would itself need committing. */
export function planExclude(plan: Plan, file: string): void {
  const exclude = excludeFile(plan);
  if (!exclude) return;
  planAddition(plan, exclude, ({ text }) => {
    if (text.includes(NOTE)) return { text };
    plan.manifest.hashes[OWNED] = hashOf(file);
    return { text: lines(file) + text };
  });
}

/** Only the worktree that added the lines removes them. */
export function planExcludeRemoval(plan: Plan, file: string): void {
  const exclude = excludeFile(plan);
  if (!exclude || plan.installed?.hashes[OWNED] !== hashOf(file)) return;
  planRemoval(plan, exclude, NOTE, ({ text }) => ({ text: text.replace(lines(file), '') }));
}
