import fs from 'node:fs';
import path from 'node:path';
import { type Env, findProject } from '../../project/paths.ts';
import { joinPaths } from '../../system/process/programs.ts';

const TOOLCHAIN_VARIABLE =
  /^(?:VIRTUAL_ENV|CONDA_(?:PREFIX|DEFAULT_ENV)|PYENV_(?:ROOT|VERSION)|NVM_(?:DIR|BIN)|VOLTA_HOME|PNPM_HOME|BUN_INSTALL|(?:CARGO|RUSTUP|JAVA|GEM|MAVEN|GRADLE_USER|ANDROID)_HOME|RUSTUP_TOOLCHAIN|GO(?:PATH|ROOT)|GEM_PATH|RBENV_(?:ROOT|VERSION)|DOTNET_ROOT|LD_LIBRARY_PATH)$/;
const VENV_BIN = process.platform === 'win32' ? 'Scripts' : 'bin';

function foldersUp(from: string, to: string): string[] {
  return from === to || from === path.dirname(from) ? [from] : [from, ...foldersUp(path.dirname(from), to)];
}

/** The variables that find the project's tools. Its venv counts as activated, unless another one is. */
export function recordToolchain(cwd: string, env: Env): Record<string, string> {
  const folders = foldersUp(cwd, findProject(cwd).root);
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
