import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { MINUTE } from '../system/duration.ts';
import { orAbsent } from '../system/lenient-files.ts';
import { makeScratch } from '../system/scratch.ts';
import { type CopiedFolder, type Mirror, twinOf } from './mirror.ts';
import { entryAt, obstacleAbove } from './paths.ts';

// One stop may need several checkouts, and their dependencies take seconds to copy and longer to remove. So a large
// copy passes from one checkout to the next, and is removed at last by a process for which nobody waits.

const MIN_FILES = 1000;
const KEPT_MS = 5 * MINUTE;
/** It first takes the folder under its own id, or the next checkout would remove it as a dead process's. */
const REMOVER = `
const fs = require('fs'), from = process.argv[1], to = from.replace(/-\\d+(-\\w+)$/, '-' + process.pid + '$1');
fs.renameSync(from, to);
fs.rmSync(to, { recursive: true, force: true, maxRetries: 3 });`;

const spares = new Map<string, CopiedFolder & { at: string }>();
let shelf: string | undefined;
let timer: NodeJS.Timeout | undefined;

function discardSpares(): void {
  process.off('exit', discardSpares);
  spares.clear();
  if (!shelf) return;
  const options = { cwd: os.tmpdir(), env: {}, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, ['-e', REMOVER, shelf], options)
    .on('error', () => {})
    .unref();
  shelf = undefined;
}

/** Takes the large dependencies out of a checkout that is about to be removed. */
export function keepSpares(mirror: Mirror): void {
  for (const copied of mirror.dependencies.splice(0)) {
    const twin = twinOf(mirror, copied.folder);
    // The check may have put a link there, and what that leads to is not ours to move.
    if (copied.files < MIN_FILES || obstacleAbove(mirror.base, twin) || !entryAt(twin)?.isDirectory()) continue;
    if (!shelf) process.on('exit', discardSpares);
    shelf ??= makeScratch();
    const at = path.join(fs.mkdtempSync(path.join(shelf, 'spare-')), 'copy');
    fs.renameSync(twin, at);
    spares.set(copied.folder, { ...copied, at });
    clearTimeout(timer);
    timer = setTimeout(discardSpares, KEPT_MS).unref();
  }
}

/** Moves an earlier copy of a live folder into this checkout. It has yet to be brought up to date. */
export function takeSpare(mirror: Mirror, folder: string): CopiedFolder | undefined {
  const spare = spares.get(folder);
  spares.delete(folder);
  return orAbsent(() => {
    if (spare) fs.renameSync(spare.at, twinOf(mirror, folder));
    return spare;
  });
}
