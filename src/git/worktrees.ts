import fs from 'node:fs';
import path from 'node:path';
import { configPath, findUp, gitDir, isInstalled, type Project, projectAt } from '../project/paths.ts';
import { listDir, readText } from '../system/files.ts';

// Git's own records are read directly, because `status` and arming should not pay for a process.

function commonDir(top: string): string {
  const own = gitDir(top);
  return path.resolve(own, readText(path.join(own, 'commondir'))?.trim() ?? '.');
}

/** The top folder of each of the repository's worktrees, the main one first. Some may have been deleted. */
function listedTops(top: string): string[] {
  const common = commonDir(top);
  const linked = listDir(path.join(common, 'worktrees')).flatMap((name) => {
    const record = path.join(common, 'worktrees', name);
    const dotGit = readText(path.join(record, 'gitdir'))?.trim();
    return dotGit ? [path.resolve(record, dotGit)] : [];
  });
  return [common, ...linked].filter((dotGit) => path.basename(dotGit) === '.git').map((dotGit) => path.dirname(dotGit));
}

/** The real paths of the worktrees of the repository that holds `dir`. */
export function worktreeTops(dir: string): string[] {
  const top = findUp(dir, '.git');
  const present = (top ? listedTops(top) : []).filter((each) => fs.existsSync(path.join(each, '.git')));
  return present.map((each) => fs.realpathSync(each));
}

/** The same project in the repository's other worktrees, the main one first, where it has a `.realcheck`. */
export function siblingProjects(project: Project): Project[] {
  const top = findUp(project.root, '.git');
  if (!top) return [];
  return listedTops(top)
    .map((other) => projectAt(path.join(other, path.relative(top, project.root))))
    .filter((sibling) => sibling.root !== project.root && fs.existsSync(sibling.dir));
}

/** The project's folder in the worktree that holds `cwd`; its own root if that is no other worktree of it. */
export function rootSeenFrom({ root }: Project, cwd: string): string {
  const [own, other] = [findUp(root, '.git'), findUp(cwd, '.git')];
  if (!own || !other || fs.realpathSync(own) === fs.realpathSync(other)) return root;
  const twin = path.join(other, path.relative(own, root));
  return worktreeTops(own).includes(fs.realpathSync(other)) && fs.existsSync(twin) ? twin : root;
}

/** The project whose config applies. A worktree where nothing is installed lacks one that is not committed. */
export function configHome(project: Project): Project {
  const homes = isInstalled(project) ? [project] : [project, ...siblingProjects(project)];
  return homes.find((home) => fs.existsSync(configPath(home))) ?? project;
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

/** Whether `top` is a linked worktree that was added at `time` or later. */
export function wasAddedSince(top: string, time: number): boolean {
  const link = fs.statSync(path.join(top, '.git'), { throwIfNoEntry: false });
  return link?.isFile() === true && link.mtimeMs >= time;
}
