import fs from 'node:fs';
import path from 'node:path';
import { LAUNCHER } from '../../project/paths.ts';
import { errorCode, UsageError } from '../../system/errors.ts';
import { listDir, removeFile, unlessMissing, writeAtomic } from '../../system/files.ts';
import type { Change, InstallPlan } from '../plan/install-plan.ts';

export function nearestExisting(file: string): string {
  return fs.existsSync(file) ? file : nearestExisting(path.dirname(file));
}

function whyUnwritable(file: string): string | undefined {
  try {
    fs.accessSync(file, fs.constants.W_OK);
    return undefined;
  } catch (error) {
    return errorCode(error);
  }
}

/** Whether the file can be written, or made. */
export function isWritable(file: string): boolean {
  return whyUnwritable(nearestExisting(file)) === undefined;
}

/** Run for every change before the first write, so that a refusal leaves all files as they were. */
export function refuseUnwritable(plan: InstallPlan, { name, before }: Change): void {
  const file = path.resolve(plan.root, name);
  const folder = nearestExisting(path.dirname(file));
  if (!fs.statSync(folder).isDirectory()) {
    throw new UsageError(`${folder} is a file, and ${name} needs a folder there. Move it aside.`);
  }
  for (const target of before === null ? [folder] : [folder, file]) {
    const code = whyUnwritable(target);
    if (code) throw new UsageError(`${target} cannot be written (${code}). Make it writable and try again.`);
  }
}

/** What a write that was killed left beside the file. */
export function removeTemporaries(file: string): void {
  const prefix = `${path.basename(file)}.`;
  for (const name of listDir(path.dirname(file))) {
    const isTemporary = name.startsWith(prefix) && /^\d+\.tmp$/.test(name.slice(prefix.length));
    if (isTemporary) removeFile(path.join(path.dirname(file), name));
  }
}

/** Clears what a killed command may have left at a file: a half-written copy, or folders that hold nothing. */
export function tidyAround(plan: InstallPlan, name: string): void {
  removeTemporaries(path.resolve(plan.root, name));
  const isOursToRemove = (folder: string): boolean =>
    !['.', '..'].includes(path.posix.basename(folder)) && !plan.manifest.emptyFolders.includes(folder);
  for (let folder = path.posix.dirname(name); isOursToRemove(folder); folder = path.posix.dirname(folder)) {
    if (listDir(path.resolve(plan.root, folder)).length > 0) return;
    unlessMissing(() => fs.rmdirSync(path.resolve(plan.root, folder)));
  }
}

/** Replaces or removes the file in one step. An existing file keeps its mode and owner. */
export function writeChange(plan: InstallPlan, { name, after }: Change): void {
  const file = path.resolve(plan.root, name);
  if (after === null) {
    removeFile(file);
    tidyAround(plan, name);
    return;
  }
  removeTemporaries(file);
  const old = unlessMissing(() => fs.statSync(file));
  const mode = name === LAUNCHER ? 0o755 : old?.mode;
  writeAtomic(file, after, mode ?? 0o666);
  if (mode !== undefined) fs.chmodSync(file, mode);
  if (old && process.getuid?.() === 0) fs.chownSync(file, old.uid, old.gid);
}
