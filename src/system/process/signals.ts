import { errorCode } from '../errors.ts';
import { listProcesses } from './table.ts';

export function signalIfThere(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
  }
}

/** Signals a detached child and everything in its process group. */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (process.platform === 'win32') {
    const { spawnSync } = process.getBuiltinModule('node:child_process');
    spawnSync('taskkill', ['/pid', String(pid), '/T', '/F'], { windowsHide: true });
    return;
  }
  signalIfThere(-pid, signal);
}

/** Also reaches the groups that the child's session holds besides its own: `timeout 60 npm test` makes one. */
export function signalSession(pid: number, signal: NodeJS.Signals): void {
  const groups = listProcesses().flatMap(({ session, group }) => (session === pid ? group : []));
  for (const group of new Set([pid, ...groups])) signalGroup(group, signal);
}

/** Whether `promise` settles within `ms`. */
export async function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<false>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  try {
    return await Promise.race([promise.then(() => true), late]);
  } finally {
    clearTimeout(timer);
  }
}
