import fs from 'node:fs';
import path from 'node:path';
import { packageFiles, readPackageFile } from '../../project/package.ts';
import type { Env } from '../../project/paths.ts';
import { smallText } from '../../system/lenient-files.ts';
import type { Adapter, AdapterSetup } from './adapter.ts';
import { filesBelow } from './walk.ts';

const TEMPLATES = 'templates/python/pytest';
const PYTHON_FILE = /\.py$|(?:^|\/)(?:pyproject\.toml|pytest\.ini)$/;
/** Down to `packages/api/tests`. */
const NEAR_FOLDER = /^[^./][^/]*(?:\/[^./][^/]*){0,2}$/;
const TASK_FILES = ['Makefile', 'makefile', 'GNUmakefile', 'justfile', 'package.json'];
/** Ours would take the place of such a default. */
const SETS_A_DEFAULT =
  /PYTHONPATH\s*\?=|\$\{PYTHONPATH:?[-=][^}]|ifndef PYTHONPATH|-z "?\$\{?PYTHONPATH|(?:or_default|env)\(["']PYTHONPATH/;

function mayRunPytest({ command, cwd }: AdapterSetup): boolean {
  if (/pytest|python/.test(command)) return true;
  for (const file of filesBelow(cwd, (folder) => NEAR_FOLDER.test(folder))) if (PYTHON_FILE.test(file)) return true;
  return false;
}

export function defaultsPythonPath({ command, cwd }: AdapterSetup): boolean {
  const read = (file: string): string => smallText(path.resolve(cwd, file)) ?? '';
  const texts = [command, ...[...TASK_FILES, ...command.split(/[\s;&|"'=]+/)].map(read)];
  // Those who load a `.env` keep a variable that is set already.
  return texts.some((text) => SETS_A_DEFAULT.test(text)) || /^(?:export )?PYTHONPATH=/m.test(read('.env'));
}

function attach(env: Env, setup: AdapterSetup): Env {
  if (!mayRunPytest(setup) || (!env.PYTHONPATH && defaultsPythonPath(setup))) return env;
  const folder = path.join(setup.folder, 'python');
  fs.mkdirSync(folder);
  for (const name of packageFiles(TEMPLATES)) {
    fs.writeFileSync(path.join(folder, path.basename(name, '.txt')), readPackageFile(`${TEMPLATES}/${name}`));
  }
  if (!env.PYTHONPATH) fs.writeFileSync(path.join(folder, 'alone'), '');
  return { ...env, PYTHONPATH: [folder, env.PYTHONPATH].filter(Boolean).join(path.delimiter) };
}

/** Python loads the plugin through `sitecustomize`. Where it does not see our PYTHONPATH, nothing is reported. */
export const pytestAdapter: Adapter = { attach };
