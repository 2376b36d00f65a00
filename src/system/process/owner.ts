import fs from 'node:fs';
import { SECOND } from '../duration.ts';
import { orAbsent, statOf } from '../lenient-files.ts';
import { isAlive, readProcess } from './table.ts';

// The process that holds a lock, a turn or a folder.

/** How often an owner touches its file, for those who cannot see its process. */
export const HEARTBEAT_MS: number = 2 * SECOND;
export const SILENT_MS: number = 20 * SECOND;

export interface Owner {
  pid: number;
  signature: string;
  pidSpace: string;
}

/** A sandbox or a container numbers its processes anew. */
export function pidSpace(): string {
  return orAbsent(() => fs.readlinkSync('/proc/self/ns/pid')) ?? '';
}

/** After a restart another program can have the same process id, but not the same start time. */
export function processSignature(pid: number): string {
  return `${pid} ${readProcess(pid).startedAt || 0}`;
}

/** An owner that cannot be seen from here is known by its heartbeat on `file`. */
export function isOwnerAlive(owner: Owner, file: string): boolean {
  if (owner.pidSpace === pidSpace()) return isAlive(owner.pid) && processSignature(owner.pid) === owner.signature;
  return Math.abs(Date.now() - (statOf(file)?.mtimeMs ?? 0)) < SILENT_MS;
}
