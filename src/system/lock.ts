import fs from 'node:fs';
import path from 'node:path';
import { SECOND } from './duration.ts';
import { errorCode, UsageError } from './errors.ts';
import { readText, removeFile, unlessMissing } from './files.ts';
import { orAbsent } from './lenient-files.ts';
import { HEARTBEAT_MS, isOwnerAlive, pidSpace, processSignature, SILENT_MS } from './process/owner.ts';
import { sleepSync } from './stdio.ts';

// A lock is a file holding its owner's process id, so a killed owner's lock is taken over at once and a moved
// clock changes nothing. Lock libraries go by the file's age, and take a hook several milliseconds to load.
// Only across a sandbox's wall, where that id means nothing, does the age decide.

const POLL_MS = 5;
/** How long an owner may take between creating the file and writing its id. */
const UNSIGNED_MS = 2 * SECOND;

export type Release = () => void;

export function isHeld(file: string): boolean {
  const owner = readText(file);
  if (owner === null) return false;
  const [, signature, pid, space = pidSpace()] = owner.match(/^(([1-9]\d{0,8}) \d+)(?: (\S+))?$/) ?? [];
  if (signature) return isOwnerAlive({ pid: Number(pid), signature, pidSpace: space }, file);
  return Math.abs(Date.now() - (unlessMissing(() => fs.statSync(file).mtimeMs) ?? 0)) < UNSIGNED_MS;
}

function create(file: string): boolean {
  try {
    fs.writeFileSync(file, `${processSignature(process.pid)} ${pidSpace()}`.trim(), { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    // A full disk lets the file be created but not signed.
    if (errorCode(error) === 'ENOSPC') removeFile(file);
    throw error;
  }
}

function hold(file: string): Release {
  const heartbeat = setInterval(
    () => orAbsent(() => fs.utimesSync(file, new Date(), new Date())),
    HEARTBEAT_MS,
  ).unref();
  return () => {
    clearInterval(heartbeat);
    removeFile(file);
  };
}

/** Takes the lock if it is free or its owner is dead; null when a live process holds it. */
export function tryLock(file: string): Release | null {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (create(file)) return hold(file);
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
  return create(file) ? hold(file) : null;
}

function busy(file: string): UsageError {
  return new UsageError(`Another realcheck process holds ${file}. Wait for it, or delete that file if none runs.`);
}

/** For a short read-modify-write. */
export function withLockSync<T>(file: string, work: () => T): T {
  for (let waited = 0; waited < SILENT_MS + SECOND; waited += POLL_MS) {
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
