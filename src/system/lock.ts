import fs from 'node:fs';
import path from 'node:path';
import { SECOND } from './duration.ts';
import { errorCode, UsageError } from './errors.ts';
import { readText, removeFile, unlessMissing } from './files.ts';
import { isAlive, readProcess } from './process/table.ts';
import { sleepSync } from './stdio.ts';

// A lock is a file holding its owner's process id, so a killed owner's lock is taken over at once and a moved
// clock changes nothing. Lock libraries go by the file's age, and take a hook several milliseconds to load.

const POLL_MS = 5;
/** How long an owner may take between creating the file and writing its id. */
const UNSIGNED_MS = 2 * SECOND;

export type Release = () => void;

/** After a restart another program can have the same process id, but not the same start time. */
export function processSignature(pid: number): string {
  return `${pid} ${readProcess(pid).startedAt || 0}`;
}

export function isHeld(file: string): boolean {
  const owner = readText(file);
  if (owner === null) return false;
  const pid = Number(owner.match(/^([1-9]\d{0,8}) \d+$/)?.[1]);
  if (pid) return isAlive(pid) && owner === processSignature(pid);
  return Math.abs(Date.now() - (unlessMissing(() => fs.statSync(file).mtimeMs) ?? 0)) < UNSIGNED_MS;
}

function create(file: string): boolean {
  try {
    fs.writeFileSync(file, processSignature(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    // A full disk lets the file be created but not signed.
    if (errorCode(error) === 'ENOSPC') removeFile(file);
    throw error;
  }
}

/** Takes the lock if it is free or its owner is dead; null when a live process holds it. */
export function tryLock(file: string): Release | null {
  const release = (): void => removeFile(file);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (create(file)) return release;
  const isAbandoned = (): boolean => {
    const owner = readText(file);
    return owner !== null && !isHeld(file) && readText(file) === owner;
  };
  if (!isAbandoned()) return null;
  // Two takers must not both remove: the slower would remove the faster one's new lock.
  const releaseTakeover = tryLock(`${file}.takeover`);
  if (!releaseTakeover) return null;
  try {
    if (isAbandoned()) removeFile(file);
  } finally {
    releaseTakeover();
  }
  return create(file) ? release : null;
}

function busy(file: string): UsageError {
  return new UsageError(`Another realcheck process holds ${file}. Wait for it, or delete that file if none runs.`);
}

/** For a short read-modify-write. */
export function withLockSync<T>(file: string, work: () => T): T {
  for (let waited = 0; waited < 20 * SECOND; waited += POLL_MS) {
    const release = tryLock(file);
    if (release) {
      try {
        return work();
      } finally {
        release();
      }
    }
    sleepSync(POLL_MS);
  }
  throw busy(file);
}

export async function withLock<T>(file: string, waitMs: number, work: () => Promise<T>): Promise<T> {
  const pollMs = POLL_MS * 5;
  for (let waited = 0; waited <= waitMs; waited += pollMs) {
    const release = tryLock(file);
    if (release) {
      try {
        return await work();
      } finally {
        release();
      }
    }
    await new Promise((resolve) => setTimeout(resolve, pollMs));
  }
  throw busy(file);
}
