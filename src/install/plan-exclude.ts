import fs from 'node:fs';
import path from 'node:path';
import { siblingProjects } from '../git/worktrees.ts';
import { projectAt } from '../store/project.ts';
import { commonGitFolder } from './git-folder.ts';
import type { Plan } from './plan.ts';
import { planAddition, planRemoval } from './plan-shared-file.ts';

const NOTE = '# realcheck: hook entries for this machine';

function excludeFile(plan: Plan): string | null {
  const folder = commonGitFolder(plan.root);
  return folder && path.join(folder, 'info/exclude');
}

const lines = (file: string): string => `${NOTE}\n/${file}\n`;

/** Keeps a new machine-local file out of `git status`, without an edit that would itself need committing. */
export function planExclude(plan: Plan, file: string): void {
  const exclude = excludeFile(plan);
  if (exclude) planAddition(plan, exclude, ({ text }) => ({ text: text.includes(NOTE) ? text : lines(file) + text }));
}

/** All worktrees share the lines, so the last one that has the file removes them. */
export function planExcludeRemoval(plan: Plan, file: string): void {
  const exclude = excludeFile(plan);
  if (!exclude || siblingProjects(projectAt(plan.root)).some(({ root }) => fs.existsSync(path.join(root, file))))
    return;
  planRemoval(plan, exclude, NOTE, ({ text }) => ({ text: text.replace(lines(file), '') }));
}
