import type { ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';

// biome-ignore lint/suspicious/noExplicitAny: the bound of every method's type
type Method = (...args: any[]) => unknown;

/** Loads a module only in a process that needs it. */
export const load: NodeJS.Require = createRequire(__filename);

/** Puts `replacement` in place of a method. Its `proceed` calls the original, with the same receiver. */
export function around<T extends Record<K, Method>, K extends keyof T>(
  target: T,
  name: K,
  replacement: (self: T, proceed: T[K], ...args: Parameters<T[K]>) => ReturnType<T[K]>,
): void {
  const original = target[name];
  if (typeof original !== 'function') throw new Error(`No method ${String(name)}`);
  target[name] = function (this: T, ...args: Parameters<T[K]>) {
    return replacement(this, original.bind(this) as T[K], ...args);
  } as T[K];
}

interface SpawnOptions {
  args: string[];
  stdio?: unknown;
}

interface Spawning extends ChildProcess {
  spawn(options: SpawnOptions): unknown;
}

/** Shows `listener` each child of this process before it starts, while its arguments can still change. */
export function beforeSpawn(listener: (child: ChildProcess, options: SpawnOptions) => void): void {
  around(load('node:child_process').ChildProcess.prototype as Spawning, 'spawn', (child, proceed, options) => {
    listener(child, options);
    return proceed(options);
  });
}
