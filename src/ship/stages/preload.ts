import fs from 'node:fs';
import { format } from 'node:util';
import { isMainThread } from 'node:worker_threads';

// Loaded through NODE_OPTIONS into every Node process of a test or health command. It only watches: no handler is
// added, so each error has the effect that it would have had anyway.

const MAX_ERRORS = 1000;
const MAX_CHARS = 64 * 1024;

const file = process.env.REALCHECK_ERRORS_FILE;
// Tests replace these with fakes.
const { openSync, writeSync, closeSync } = fs;
const seen = new Set<string>();

function report(kind: string, values: unknown[]): void {
  try {
    const row = `${JSON.stringify({ kind, text: format(...values).slice(0, MAX_CHARS) })}\n`;
    if (!file || seen.has(row) || seen.size >= MAX_ERRORS) return;
    seen.add(row);
    const descriptor = openSync(file, 'a');
    writeSync(descriptor, row);
    closeSync(descriptor);
  } catch {
    // The program under test must not fail for being watched.
  }
}

function watch(target: Console): Console {
  const logError = target.error;
  target.error = function error(...values: unknown[]): void {
    report('console.error', values);
    logError.apply(this, values);
  };
  return target;
}

watch(console);
// Jest and Vitest give the code under test a console of their own.
console.Console = new Proxy(console.Console, { construct: (...call) => watch(Reflect.construct(...call)) });

if (isMainThread) {
  const emit = process.emit as (name: string, ...values: unknown[]) => boolean;
  process.emit = function watchedEmit(this: unknown, name: string, ...values: unknown[]): boolean {
    if (name === 'unhandledRejection') report('unhandled rejection', values.slice(0, 1));
    if (name === 'uncaughtExceptionMonitor' && values[1] !== 'unhandledRejection') {
      report('uncaught exception', values.slice(0, 1));
    }
    return emit.call(this, name, ...values);
  } as typeof process.emit;
}
