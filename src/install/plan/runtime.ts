import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { FENCES } from '../../project/fences.ts';
import { packageFiles, packagePath, packageVersion, runtimeName } from '../../project/package.ts';
import { LAUNCHER, STATE_DIR } from '../../project/paths.ts';
import { isExecutable } from '../../system/process/programs.ts';
import { fillLauncher } from '../hook-command.ts';
import { planExclude, STATE_PATTERNS } from './ignore-lists.ts';
import { addChange, type InstallPlan, plannedBytes } from './install-plan.ts';
import { hashOf, planLeftovers } from './owned-files.ts';

export const RUNTIME = `${STATE_DIR}/runtime`;
export const NODE_PATH_FILE = `${RUNTIME}/node-path`;
const LAUNCHER_SOURCE = 'hooks/launcher.sh';
const FOLDERS = ['dist', 'templates', 'skills', 'upgrades'];

function planFile(plan: InstallPlan, name: string, after: Buffer): void {
  const before = plannedBytes(plan, name);
  const isSame = before?.equals(after) ?? false;
  if (!isSame || (name === LAUNCHER && !isExecutable(path.join(plan.root, name)))) {
    const known = plan.installed?.hashes[name];
    const saveFirst = !isSame && before !== null && known !== undefined && known !== hashOf(before);
    addChange(plan, name, after, saveFirst);
  }
  plan.manifest.hashes[name] = hashOf(after);
}

function startsNode(file: string): boolean {
  if (file === process.execPath) return true;
  if (!isExecutable(file)) return false;
  return spawnSync(file, ['--version'], { windowsHide: true }).status === 0;
}

/** A recorded Node that still works stays, so that `doctor` reports nothing when a shell switches versions. */
function planNodePath(plan: InstallPlan): void {
  const before = plannedBytes(plan, NODE_PATH_FILE);
  if (before && startsNode(before.toString().trimEnd())) return;
  addChange(plan, NODE_PATH_FILE, `${process.execPath}\n`);
}

/** It has no `name`, so no tool takes it for a workspace. Its `type` overrides the project's. */
function runtimeManifest(): Buffer {
  return Buffer.from(`${JSON.stringify({ private: true, version: packageVersion(), type: 'commonjs' }, null, 2)}\n`);
}

/** The project's own copy of the package, so that hooks outlive the place it was installed from. */
export function planRuntime(plan: InstallPlan): void {
  for (const [file, text] of Object.entries(FENCES)) {
    // These keep packagers and linters out. An existing one may be the user's, and stays.
    if (plannedBytes(plan, `${STATE_DIR}/${file}`) === null) addChange(plan, `${STATE_DIR}/${file}`, text);
  }
  planExclude(plan, 'add', STATE_PATTERNS);
  const read = (source: string): Buffer => fs.readFileSync(packagePath(source));
  const inFolders = FOLDERS.flatMap((folder) => packageFiles(folder).map((file) => `${folder}/${file}`));
  const files = new Map([...inFolders, LAUNCHER_SOURCE].map((file) => [`${RUNTIME}/${runtimeName(file)}`, read(file)]));
  files.set(`${RUNTIME}/package.json`, runtimeManifest());
  for (const [name, bytes] of files) planFile(plan, name, bytes);
  planNodePath(plan);
  // Hooks are silent until the launcher exists, so it is written after all that it starts.
  planFile(plan, LAUNCHER, Buffer.from(fillLauncher(read(LAUNCHER_SOURCE).toString())));
  planLeftovers(plan, RUNTIME, files);
}
