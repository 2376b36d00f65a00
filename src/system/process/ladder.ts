import type { ChildProcess } from 'node:child_process';
import { SECOND } from '../duration.ts';
import { platform } from './platform.ts';
import { listProcesses } from './table.ts';

export type Ending =
  | { kind: 'exit'; code: number }
  | { kind: 'signal'; signal: string }
  | { kind: 'timeout'; afterMs: number }
  | { kind: 'aborted' }
  | { kind: 'unstartable'; cause: string };

/** Between SIGTERM and SIGKILL. */
export const GRACE_MS: number = 2 * SECOND;
/** For output that is still on its way. */
const DRAIN_MS = 200;

/** Also reaches the groups that the child's session holds besides its own: `timeout 60 npm test` makes one. */
function signalSession(pid: number, signal: NodeJS.Signals): void {
  const groups = listProcesses().flatMap(({ session, group }) => (session === pid ? group : []));
  for (const group of new Set([pid, ...groups])) platform.signalGroup(group, signal);
}

/** Whether `promise` settles within `ms`. */
function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false);
    void promise.then(() => resolve(true)).finally(() => clearTimeout(timer));
  });
}

/** The first thing that ends the command. It is settled before any signal goes out, so a timeout outranks the exit code. */
function firstEnding(child: ChildProcess, timeoutMs: number, signal: AbortSignal | undefined): Promise<Ending> {
  return new Promise((resolve) => {
    const end = (ending: Ending): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      resolve(ending);
    };
    const abort = (): void => end({ kind: 'aborted' });
    const timer = setTimeout(end, Math.min(timeoutMs, 2 ** 31 - 1), { kind: 'timeout', afterMs: timeoutMs });
    child.once('error', (error) => end({ kind: 'unstartable', cause: error.message }));
    child.once('exit', (code, name) =>
      end(code === null ? { kind: 'signal', signal: name ?? 'a signal' } : { kind: 'exit', code }),
    );
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort);
  });
}

/** Waits for a detached child, then leaves nothing of its group: SIGTERM, SIGKILL, and no more waiting on its pipes. */
export async function superviseGroup(child: ChildProcess, timeoutMs: number, signal?: AbortSignal): Promise<Ending> {
  const outputs = [child.stdout, child.stderr];
  const drained = Promise.all(outputs.map((pipe) => new Promise((resolve) => pipe?.once('close', resolve))));
  const ending = await firstEnding(child, timeoutMs, signal);
  if (child.pid !== undefined) {
    const endedItself = ending.kind === 'exit' || ending.kind === 'signal';
    if (endedItself && (await settlesWithin(drained, DRAIN_MS))) {
      platform.signalGroup(child.pid, 'SIGKILL');
    } else {
      signalSession(child.pid, 'SIGTERM');
      await settlesWithin(drained, GRACE_MS);
      signalSession(child.pid, 'SIGKILL');
    }
    await settlesWithin(drained, DRAIN_MS);
  }
  for (const pipe of child.stdio) pipe?.destroy();
  child.unref();
  return ending;
}
