import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listUnignored } from '../git/list-files.ts';
import { readPackageFile } from '../project/package.ts';
import type { Env } from '../project/paths.ts';
import { readText } from '../system/files.ts';
import { isExecutable, joinPaths } from '../system/process/programs.ts';
import { isPythonEnvironment } from './dependencies.ts';
import { type Mirror, retarget, twinOf } from './mirror.ts';

const PYTHON_MANIFEST =
  /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|requirements[^/]*\.txt|environment\.ya?ml)$/;

const KEEP_INSTALLS_INSIDE: Env = {
  // The copied packages are the ones to test with, and a fresh install may need the network.
  UV_NO_SYNC: '1',
  pnpm_config_verify_deps_before_run: 'false',
  // A hard link from these tools' stores is the same file as the one in the live project.
  UV_LINK_MODE: 'copy',
  pnpm_config_package_import_method: 'clone-or-copy',
  UV_SYSTEM_PYTHON: undefined,
  // Each would leave a new environment, named after the copy, in the user's home.
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  PIPENV_VENV_IN_PROJECT: '1',
};

/** The activated environments of a Python project. Conda's base is a whole installation, and is used in place. */
export function activatedEnvironments(top: string, env: Env): string[] {
  const folders = [env.VIRTUAL_ENV, env.CONDA_PREFIX, env.UV_PROJECT_ENVIRONMENT]
    .flatMap((folder) => (folder ? path.resolve(top, folder) : []))
    .filter((folder) => isPythonEnvironment(folder) && !fs.existsSync(path.join(folder, 'envs')));
  return folders.length > 0 && listUnignored(top).some((file) => PYTHON_MANIFEST.test(file)) ? folders : [];
}

const hookFolder = (base: string): string => path.join(base, '.python');

/**
 * Python runs this at start-up. It turns imports from `worktrees` towards `checkout`. If that is a copy in `base`, it
 * also makes an environment that was not copied read-only.
 */
export function writePythonHook(base: string, checkout: string, worktrees: string[]): void {
  const folder = hookFolder(base);
  fs.mkdirSync(folder);
  // The template is installed in the user's project, where flake8 would lint a `.py`.
  fs.writeFileSync(path.join(folder, 'sitecustomize.py'), readPackageFile('templates/python/sitecustomize.py.txt'));
  fs.writeFileSync(path.join(folder, 'move.txt'), [checkout, ...worktrees].join('\0'));
}

export function withPythonHook(base: string, env: Env): Env {
  return { ...env, PYTHONPATH: [hookFolder(base), env.PYTHONPATH].filter(Boolean).join(path.delimiter) };
}

/** In a folder shared with the live tree, Cargo would take the copy's artifacts for that tree's own. */
function cargoEnv(dir: string, env: Env): Env {
  const config = readText(path.join(env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'), 'config.toml')) ?? '';
  const isShared = env.CARGO_TARGET_DIR || env.CARGO_BUILD_TARGET_DIR || config.includes('target-dir');
  const target = path.join(dir, 'target');
  return {
    ...((isShared || fs.existsSync(path.join(dir, 'Cargo.toml'))) && { CARGO_TARGET_DIR: target }),
    ...((env.CARGO_BUILD_BUILD_DIR || config.includes('build-dir')) && { CARGO_BUILD_BUILD_DIR: target }),
  };
}

/** A folder on PATH that holds a copied script comes after its twin. */
function searchPathIn(mirror: Mirror, searchPath = ''): string {
  const holders = new Set([...mirror.roots.keys()].filter(isExecutable).map((script) => path.dirname(script)));
  const folders = searchPath.split(path.delimiter);
  return joinPaths(...folders.flatMap((folder) => (holders.has(folder) ? [twinOf(mirror, folder), folder] : folder)));
}

/** A check's environment, as it must be in the copy. */
export function environmentIn(mirror: Mirror, live: Env): Env {
  const dir = twinOf(mirror, mirror.top);
  const env = Object.fromEntries(Object.entries(live).map(([name, value]) => [name, value && retarget(mirror, value)]));
  const usesPnpm = fs.existsSync(path.join(dir, 'pnpm-lock.yaml'));
  return {
    ...withPythonHook(mirror.base, env),
    PATH: searchPathIn(mirror, env.PATH),
    ...KEEP_INSTALLS_INSIDE,
    ...cargoEnv(dir, live),
    // pnpm 10 reads npm's variables, and npm warns of those that it does not know.
    ...(usesPnpm && { npm_config_package_import_method: 'clone-or-copy' }),
    // Python would take a file replaced within the second by one of the same size for the one it compiled.
    PYTHONDONTWRITEBYTECODE: '1',
  };
}
