import fs from 'node:fs';
import path from 'node:path';
import { readText } from '../system/files.ts';
import { FENCES } from './fences.ts';

export type Env = Record<string, string | undefined>;

export const STATE_DIR = '.realcheck';
/** How hooks, skills and messages call realcheck, from the project's root. */
export const LAUNCHER = `${STATE_DIR}/bin/realcheck`;

export interface Project {
  root: string;
  /** The `.realcheck` folder. */
  dir: string;
}

export function projectAt(root: string): Project {
  return { root: path.resolve(root), dir: path.resolve(root, STATE_DIR) };
}

export function statePath(project: Project, ...parts: string[]): string {
  return path.join(project.dir, ...parts);
}

export function configPath(project: Project): string {
  return statePath(project, 'config.yaml');
}

/** An empty folder marks nothing: a host's sandbox may leave an empty `.git` in each folder that it may write to. */
function isMarker(file: string): boolean {
  return fs.existsSync(file) && (fs.statSync(file).isFile() || fs.readdirSync(file).length > 0);
}

/** The nearest folder at or above `start` that holds one of `names`. */
export function findUp(start: string, ...names: string[]): string | null {
  for (let dir = path.resolve(start); ; dir = path.dirname(dir)) {
    if (names.some((name) => isMarker(path.join(dir, name)))) return dir;
    if (dir === path.dirname(dir)) return null;
  }
}

/** The worktree's own git folder. */
export function gitDir(top: string): string {
  const dotGit = path.join(top, '.git');
  if (fs.statSync(dotGit).isDirectory()) return dotGit;
  return path.resolve(top, (readText(dotGit) ?? '').replace(/^gitdir:/, '').trim());
}

/** The nearest folder with `.realcheck` or `.git`, else `cwd` itself. */
export function findProject(cwd: string): Project {
  return projectAt(findUp(cwd, STATE_DIR, '.git') ?? path.resolve(cwd));
}

export function isInstalled(project: Project): boolean {
  return fs.existsSync(path.join(project.root, LAUNCHER));
}

export function shipJournalPath(project: Project): string {
  return statePath(project, 'ship-in-progress.json');
}

/** Exists while copies of the user's files wait in `.realcheck` for a hook to move them out. */
export function strayMarker(project: Project): string {
  return statePath(project, 'stray-copies');
}

/** Creates `.realcheck` so that neither git nor another tool sees its state, even where `init` never ran. */
export function ensureStateDir(project: Project): void {
  for (const [name, text] of Object.entries(FENCES)) {
    if (fs.existsSync(statePath(project, name))) continue;
    fs.mkdirSync(project.dir, { recursive: true });
    fs.writeFileSync(statePath(project, name), text);
  }
}
