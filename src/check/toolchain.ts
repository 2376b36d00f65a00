import fs from 'node:fs';
import path from 'node:path';
import { type Env, findUp } from '../store/project.ts';

const TOOLCHAIN_VARIABLE =
  /^(?:VIRTUAL_ENV|CONDA_(?:PREFIX|DEFAULT_ENV)|PYENV_(?:ROOT|VERSION)|NVM_(?:DIR|BIN)|VOLTA_HOME|PNPM_HOME|BUN_INSTALL|(?:CARGO|RUSTUP|JAVA|GEM|MAVEN|GRADLE_USER|ANDROID)_HOME|RUSTUP_TOOLCHAIN|GO(?:PATH|ROOT)|GEM_PATH|RBENV_(?:ROOT|VERSION)|DOTNET_ROOT|LD_LIBRARY_PATH)$/;
const VENV_BIN = process.platform === 'win32' ? 'Scripts' : 'bin';

export function joinPaths(...lists: (string | null | undefined)[]): string {
  const dirs = lists.flatMap((list) => list?.split(path.delimiter) ?? []).filter(Boolean);
  return [...new Set(dirs)].join(path.delimiter);
}

/** The folders from `cwd` up to the project's root. */
function foldersUp(cwd: string): string[] {
  const root = findUp(cwd, '.git', '.realcheck') ?? cwd;
  const folders = [cwd];
  for (let dir = cwd; dir !== root && dir !== path.dirname(dir); ) {
    dir = path.dirname(dir);
    folders.push(dir);
  }
  return folders;
}

/** The variables that find the project's tools. Its venv counts as activated, unless another one is. */
export function recordToolchain(cwd: string, env: Env): Record<string, string> {
  const folders = foldersUp(cwd);
  const existing = (...names: string[]): string[] =>
    folders.flatMap((dir) => names.map((name) => path.join(dir, name))).filter((found) => fs.existsSync(found));
  const [venvBin] = env.VIRTUAL_ENV ? [] : existing(path.join('.venv', VENV_BIN), path.join('venv', VENV_BIN));
  const inherited = Object.entries(env).filter(([name]) => TOOLCHAIN_VARIABLE.test(name));
  return {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    ...(venvBin && { VIRTUAL_ENV: path.dirname(venvBin) }),
    PATH: joinPaths(venvBin, env.PATH, ...existing(path.join('node_modules', '.bin'))),
  };
}

/** The full path of a program in a PATH-like list, or null. */
export function findProgram(name: string, searchPath: string | undefined): string | null {
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];
  for (const dir of searchPath?.split(path.delimiter) ?? []) {
    if (!path.isAbsolute(dir)) continue;
    const found = suffixes.map((suffix) => path.join(dir, name + suffix)).find(isExecutable);
    if (found) return found;
  }
  return null;
}

export function isExecutable(file: string): boolean {
  if (!fs.existsSync(file)) return false;
  const stats = fs.statSync(file);
  return stats.isFile() && (process.platform === 'win32' || (stats.mode & 0o111) !== 0);
}
