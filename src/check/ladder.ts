import type { ChildProcess } from 'node:child_process';
import { SECOND } from '../system/duration.ts';
import { settlesWithin, signalGroup, signalSession } from '../system/process/signals.ts';
import type { Ending } from './result.ts';

/** Between SIGTERM and SIGKILL. */
export const GRACE_MS: number = 2 * SECOND;
/** For output that is still on its way. */
const DRAIN_MS = 200;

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
      signalGroup(child.pid, 'SIGKILL');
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
