import { type ChildProcess, spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Ending, GRACE_MS, superviseGroup } from './ladder.ts';
import { platform, signalIfThere } from './platform.ts';
import { isAlive } from './table.ts';

// Clients give each shell command a process group of its own, and a killed client orphans them. So a start of the
// client is marked with a variable, which everything that it starts inherits.

export const MARK_VARIABLE = 'REALCHECK_LAUNCH';
const POLL_MS = 25;

/** The processes that carry `launch`'s mark, and their descendants, which may have dropped it. */
function findStrays(launch: string): number[] {
  const processes = platform.listMarked(`${MARK_VARIABLE}=${launch}`);
  const found = new Set(processes.filter(({ marked }) => marked).map(({ pid }) => pid));
  for (const ancestor of found) for (const { pid, parent } of processes) if (parent === ancestor) found.add(pid);
  return [...found];
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) signalIfThere(pid, signal);
}

/** `seen` were found while the client still ran: once orphaned, a process without the mark cannot be traced to it. */
async function endStrays(launch: string, seen: number[]): Promise<void> {
  const strays = [...seen.filter(isAlive), ...findStrays(launch)];
  if (strays.length === 0) return;
  signalAll(strays, 'SIGTERM');
  for (let waited = 0; waited < GRACE_MS && strays.some(isAlive); waited += POLL_MS) await sleep(POLL_MS);
  signalAll([...strays.filter(isAlive), ...findStrays(launch)], 'SIGKILL');
}

/** Ends the client's group if realcheck is killed outright. Returns a function that cancels this. */
function tieToThisProcess(pid: number | undefined): () => void {
  if (pid === undefined || !platform.hasGroups) return () => {};
  const script = 'read -r _; kill -s TERM -- "-$0"';
  const watcher = spawn('/bin/sh', ['-c', script, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return () => watcher.kill('SIGKILL');
}

/**
 * Waits for a client, then ends all that it started. On abort SIGINT comes first, because a client then saves its
 * session and reports what it spent.
 */
export async function superviseTree(child: ChildProcess, mark: string, signal: AbortSignal): Promise<Ending> {
  const ladder = new AbortController();
  const untie = tieToThisProcess(child.pid);
  let strays: number[] = [];
  let timer: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    strays = findStrays(mark);
    if (child.pid !== undefined) platform.signalGroup(child.pid, 'SIGINT');
    timer = setTimeout(() => ladder.abort(), GRACE_MS);
  };
  signal.addEventListener('abort', interrupt);
  const ending = await superviseGroup(child, Number.POSITIVE_INFINITY, ladder.signal);
  signal.removeEventListener('abort', interrupt);
  clearTimeout(timer);
  untie();
  await endStrays(mark, strays);
  return ending;
}
