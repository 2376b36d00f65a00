import { spawnSync } from 'node:child_process';
import type { Stats } from 'node:fs';
import { errorCode } from '../errors.ts';
import { listProcesses, readProc, readProcess } from './table.ts';

interface MarkedProcess {
  pid: number;
  parent: number;
  marked: boolean;
}

/** What systems do differently with processes. */
interface Platform {
  /** Whether a detached child leads a group that can be signalled as one. */
  hasGroups: boolean;
  programSuffixes: string[];
  mayExecute(file: Stats): boolean;
  /** Signals a detached child and all that it started. */
  signalGroup(pid: number, signal: NodeJS.Signals): void;
  /** The running processes, and whether each has `mark` in its environment. */
  listMarked(mark: string): MarkedProcess[];
}

export function signalIfThere(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
  }
}

function listFromProc(mark: string): MarkedProcess[] {
  const since = readProcess(process.pid).startedAt;
  return listProcesses()
    .filter(({ startedAt }) => startedAt >= since)
    .map(({ pid, parent }) => ({ pid, parent, marked: readProc(pid, 'environ').includes(mark) }));
}

function listFromPs(mark: string): MarkedProcess[] {
  const { stdout } = spawnSync('ps', ['xeww', '-o', 'pid=,ppid=,command='], { encoding: 'latin1', maxBuffer: 1 << 28 });
  return (stdout ?? '').split('\n').map((line) => {
    const [pid, parent] = line.trim().split(/\s+/, 2);
    return { pid: Number(pid), parent: Number(parent), marked: line.includes(mark) };
  });
}

const posix: Platform = {
  hasGroups: true,
  programSuffixes: [''],
  mayExecute: ({ mode }) => (mode & 0o111) !== 0,
  signalGroup: (pid, signal) => signalIfThere(-pid, signal),
  listMarked: process.platform === 'linux' ? listFromProc : listFromPs,
};

const windows: Platform = {
  hasGroups: false,
  programSuffixes: ['.exe', '.cmd', ''],
  mayExecute: () => true,
  signalGroup(pid) {
    spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
  },
  // taskkill ends the whole tree, so there is nothing left to look for.
  listMarked: () => [],
};

export const platform: Platform = process.platform === 'win32' ? windows : posix;
