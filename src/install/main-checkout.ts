import fs from 'node:fs';
import path from 'node:path';
import { commonDir } from '../git/worktrees.ts';

/** The folder that all of a repository's worktrees share; null unless `root` is the top of one. */
export function commonGitFolder(root: string): string | null {
  const folder = fs.existsSync(path.join(root, '.git')) ? commonDir(root) : null;
  return folder && fs.existsSync(path.join(folder, 'HEAD')) ? folder : null;
}

/** For a linked worktree, the main one; else `root` itself. */
export function mainCheckout(root: string): string {
  const folder = commonGitFolder(root);
  return folder && path.basename(folder) === '.git' ? path.dirname(folder) : root;
}
