import path from 'node:path';
import { commonGitFolder } from './git-folder.ts';
import { hashOf, type Plan } from './plan.ts';
import { planAddition, planRemoval } from './plan-shared-file.ts';

const NOTE = '# realcheck: hook entries for this machine';
const OWNED = 'git#exclude';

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
