import fs from 'node:fs';
import path from 'node:path';
import { findUp, gitDir, type Project, projectAt } from '../project/paths.ts';
import { listDir, readText } from '../system/files.ts';

// Git's own records are read directly, because `status` and arming should not pay for a process.

function commonDir(top: string): string {
  const own = gitDir(top);
  return path.resolve(own, readText(path.join(own, 'commondir'))?.trim() ?? '.');
}

/** The same project in the repository's other worktrees, the main one first, where it has a `.realcheck`. */
export function siblingProjects(project: Project): Project[] {
  const top = findUp(project.root, '.git');
  if (!top) return [];
  const common = commonDir(top);
  const linked = listDir(path.join(common, 'worktrees')).flatMap((name) => {
    const record = path.join(common, 'worktrees', name);
    const dotGit = readText(path.join(record, 'gitdir'))?.trim();
    return dotGit ? [path.resolve(record, dotGit)] : [];
  });
  return [common, ...linked]
    .filter((dotGit) => path.basename(dotGit) === '.git')
    .map((dotGit) => projectAt(path.join(path.dirname(dotGit), path.relative(top, project.root))))
    .filter((sibling) => sibling.root !== project.root && fs.existsSync(sibling.dir));
}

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
