import fs from 'node:fs';
import { errorCode } from '../errors.ts';
import { listDir } from '../files.ts';
import { orAbsent } from '../lenient-files.ts';

// Linux's table of processes. Without /proc it is empty.

interface ProcessEntry {
  pid: number;
  isZombie: boolean;
  parent: number;
  group: number;
  session: number;
  /** In clock ticks since boot. */
  startedAt: number;
}

/** Empty if the process has ended, or is another user's. */
export function readProc(pid: number, file: string): string {
  return orAbsent(() => fs.readFileSync(`/proc/${pid}/${file}`, 'latin1')) ?? '';
}

export function readProcess(pid: number): ProcessEntry {
  const stat = readProc(pid, 'stat');
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const field = (index: number): number => Number(afterName[index]);
  return {
    pid,
    isZombie: afterName[0] === 'Z',
    parent: field(1),
    group: field(2),
    session: field(3),
    startedAt: field(19),
  };
}

export function listProcesses(): ProcessEntry[] {
  return listDir('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => readProcess(Number(name)));
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
  // An orphan that nobody reaps, as in many containers, still takes signals.
  return !readProcess(pid).isZombie;
}
