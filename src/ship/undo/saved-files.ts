import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { entryAt, obstacleAbove } from '../../checkout/paths.ts';
import { type Delta, deltaSchema } from '../../git/diff.ts';
import { checkOutFiles } from '../../git/index-file.ts';
import { dropCopies, dropOrphans, findCopy, keepCopy, type Shelf, shelfAt } from '../../git/vault.ts';
import { defineFormat, readStored, writeStored } from '../../project/formats/stored.ts';
import { type Project, statePath } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { removeFile, unlessMissing } from '../../system/files.ts';
import { withScratch } from '../../system/scratch.ts';
import type { Workspace } from '../workspace.ts';

// A working file's state is `MODE:SHA256` of its exact bytes, or null when it is absent. Git's own ids would not
// do: they are taken after filters and line-ending conversion.

export const LINK_MODE = '120000';
const PIECE_BYTES = 256 * 1024;

export function newShipId(): string {
  return randomBytes(4).toString('hex');
}

function checkedId(id: string): string {
  if (/^[\da-f]{8}$/.test(id)) return id;
  throw new UsageError('An ID is eight hex digits, as ship printed it. See "realcheck log".');
}

export function shipPath(project: Project, id: string, ...parts: string[]): string {
  return statePath(project, 'ships', checkedId(id), ...parts);
}

const shelfOf = (project: Project, id: string): Shelf => shelfAt(project, 'ships', checkedId(id), 'files');
const copyName = (state: string): string => state.slice(state.indexOf(':') + 1);

export function copyOf(project: Project, id: string, state: string): string {
  return findCopy(shelfOf(project, id), copyName(state));
}

/** Removes a ship's copies, and those of ships whose record is gone. */
export function dropSavedFiles(project: Project, id: string): void {
  dropCopies(shelfOf(project, id));
  dropOrphans(project, 'ships');
}

function stateOf(mode: string, bytes: Buffer): string {
  return `${mode}:${createHash('sha256').update(bytes).digest('hex')}`;
}

export function sameBytes(a: string | null | undefined, b: string | null | undefined): boolean {
  return a?.split(':')[1] === b?.split(':')[1];
}

/** In pieces, since a file may be larger than Node can hold. */
function hashFile(file: string): string {
  const hash = createHash('sha256');
  const piece = Buffer.allocUnsafe(PIECE_BYTES);
  const descriptor = fs.openSync(file, 'r');
  try {
    for (let size = fs.readSync(descriptor, piece); size > 0; size = fs.readSync(descriptor, piece)) {
      hash.update(piece.subarray(0, size));
    }
  } finally {
    fs.closeSync(descriptor);
  }
  return hash.digest('hex');
}

export function workingState(dir: string, file: string): string | null {
  const absolute = path.join(dir, file);
  const entry = obstacleAbove(dir, absolute) ? null : entryAt(absolute);
  if (entry?.isSymbolicLink()) return stateOf(LINK_MODE, fs.readlinkSync(absolute, 'buffer'));
  // A case-blind disk may still list a file under another spelling just after it has gone.
  return entry?.isFile() ? unlessMissing(() => `${entry.mode.toString(8)}:${hashFile(absolute)}`) : null;
}

/** Saves a copy of `source`, a plain file that holds the bytes of `state`. */
export function keepCopyOf(project: Project, id: string, state: string, source: string): string {
  fs.mkdirSync(shipPath(project, id), { recursive: true, mode: 0o700 });
  keepCopy(project, shelfOf(project, id), copyName(state), (file) => {
    fs.copyFileSync(source, file, fs.constants.COPYFILE_FICLONE);
    fs.chmodSync(file, 0o600);
  });
  return state;
}

export function keepBytes(project: Project, id: string, mode: string, bytes: Buffer): string {
  const state = stateOf(mode, bytes);
  fs.mkdirSync(shipPath(project, id), { recursive: true, mode: 0o700 });
  keepCopy(project, shelfOf(project, id), copyName(state), (file) => fs.writeFileSync(file, bytes, { mode: 0o600 }));
  return state;
}

/** Saves a copy of a working file, and returns its state. */
export function keepFile(project: Project, id: string, dir: string, file: string): string | null {
  const state = workingState(dir, file);
  const absolute = path.join(dir, file);
  if (state?.startsWith(LINK_MODE)) return keepBytes(project, id, LINK_MODE, fs.readlinkSync(absolute, 'buffer'));
  return state && keepCopyOf(project, id, state, absolute);
}

/** Plans to give working files their content in `commit`. It saves a copy of both sides first. */
export function swapsToCommit(workspace: Workspace, id: string, commit: string, files: string[]): Promise<Delta[]> {
  const { project, top } = workspace;
  return withScratch((dir) => {
    const out = checkOutFiles(workspace, commit, files, dir);
    return files.map((file) => ({
      path: file,
      from: keepFile(project, id, top, file),
      to: keepFile(project, id, out, file),
    }));
  });
}

/** From the states that files had to those that they have now, for the ones that differ. */
export function changesSince(top: string, states: Record<string, string | null>): Delta[] {
  const deltas = Object.entries(states).map(([file, from]) => ({ path: file, from, to: workingState(top, file) }));
  return deltas.filter(({ from, to }) => from !== to);
}

const savedFormat = defineFormat(z.object({ swaps: z.array(deltaSchema) }));

/** Records what `restore` brings back: each working file as it was (`from`), and as it was left (`to`). */
export function writeSaved(project: Project, id: string, swaps: Delta[]): boolean {
  const displaced = swaps.filter(({ from, to }) => from !== to);
  const file = shipPath(project, id, 'saved.json');
  if (displaced.length > 0) writeStored(file, savedFormat, { swaps: displaced });
  else removeFile(file);
  return displaced.length > 0;
}

export function readSaved(project: Project, id: string): Delta[] | null {
  return readStored(shipPath(project, id, 'saved.json'), savedFormat)?.swaps ?? null;
}
