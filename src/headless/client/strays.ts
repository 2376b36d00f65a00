import { spawn, spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { GRACE_MS } from '../../check/ladder.ts';
import { isAlive } from '../../system/lock.ts';
import { signalIfThere } from '../../system/process/signals.ts';
import { listProcesses, readProc, readProcess } from '../../system/process/table.ts';

// Clients give each shell command a process group of its own, and a killed client orphans them. So a start of the
// client is marked with a variable, which everything that it starts inherits.

export const MARK_VARIABLE = 'REALCHECK_LAUNCH';
const POLL_MS = 25;

interface Process {
  pid: number;
  parent: number;
  marked: boolean;
}

function listFromProc(mark: string): Process[] {
  const since = readProcess(process.pid).startedAt;
  return listProcesses()
    .filter(({ startedAt }) => startedAt >= since)
    .map(({ pid, parent }) => ({ pid, parent, marked: readProc(pid, 'environ').includes(mark) }));
}

function listFromPs(mark: string): Process[] {
  const { stdout } = spawnSync('ps', ['xeww', '-o', 'pid=,ppid=,command='], { encoding: 'latin1', maxBuffer: 1 << 28 });
  return (stdout ?? '').split('\n').map((line) => {
    const [pid, parent] = line.trim().split(/\s+/, 2);
    return { pid: Number(pid), parent: Number(parent), marked: line.includes(mark) };
  });
}

/** The processes that carry `launch`'s mark, and their descendants, which may have dropped it. */
export function findStrays(launch: string): number[] {
  // There, ending the client ends its whole tree.
  if (process.platform === 'win32') return [];
  const list = process.platform === 'linux' ? listFromProc : listFromPs;
  const processes = list(`${MARK_VARIABLE}=${launch}`);
  const found = new Set(processes.filter(({ marked }) => marked).map(({ pid }) => pid));
  for (const ancestor of found) for (const { pid, parent } of processes) if (parent === ancestor) found.add(pid);
  return [...found];
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) signalIfThere(pid, signal);
}

/** `seen` are those found before the client was ended, while it still linked them to the mark. */
export async function endStrays(launch: string, seen: number[]): Promise<void> {
  const strays = [...seen.filter(isAlive), ...findStrays(launch)];
  if (strays.length === 0) return;
  signalAll(strays, 'SIGTERM');
  for (let waited = 0; waited < GRACE_MS && strays.some(isAlive); waited += POLL_MS) await sleep(POLL_MS);
  signalAll([...strays.filter(isAlive), ...findStrays(launch)], 'SIGKILL');
}

/** Ends the client's group if realcheck is killed outright. Returns the way to call that off. */
export function tieToThisProcess(pid: number | undefined): () => void {
  if (pid === undefined || process.platform === 'win32') return () => {};
  const script = 'read -r _; kill -s TERM -- "-$0"';
  const watcher = spawn('/bin/sh', ['-c', script, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return () => watcher.kill('SIGKILL');
}
