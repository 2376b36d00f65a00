import fs from 'node:fs';
import { format, inspect } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { beforeSpawn } from '../../runners/results/javascript/patch.ts';
import { errorsFile, hideErrorWatch, withErrorWatch } from './watch-option.ts';

// Loaded through NODE_OPTIONS into every Node process of a check, down to those that hold the tests. It only watches:
// no handler is added, so each error has the effect that it would have had anyway.

const MAX_ERRORS = 1000;
const MAX_CHARS = 64 * 1024;
const TEST_PROCESS_VARIABLES = ['NODE_TEST_CONTEXT', 'JEST_WORKER_ID', 'VITEST', 'MOCHA_WORKER_ID'];
const IN_PROCESS_RUNNER = /[\\/](?:jest|_?mocha)(?:\.c?js)?$/;
const OWN_WORKER = /[\\/](?:jest-worker|mocha)[\\/]/;

const file = errorsFile(process.env);
// Tests replace these with fakes.
const { openSync, writeSync, closeSync } = fs;
const seen = new Set<string>();

/** Calls none of the value's own code, which would then have run twice. */
function inertText(value: unknown): unknown {
  return Object(value) === value ? inspect(value, { customInspect: false }) : value;
}

function report(kind: string, values: unknown[]): void {
  try {
    const row = `${JSON.stringify({ kind, text: format(...values.map(inertText)).slice(0, MAX_CHARS) })}\n`;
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
  target.error = new Proxy(target.error, {
    apply(logError, self, values) {
      report('console.error', values);
      return Reflect.apply(logError, self, values);
    },
  });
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

/** A runner that may run the tests in its own process still passes the watch on to its workers. */
function watchWorkers(errors: string): void {
  beforeSpawn((_, options) => {
    const { args, envPairs } = options as typeof options & { envPairs: string[] };
    if (!args.some((word) => OWN_WORKER.test(word))) return;
    const at = envPairs.findIndex((pair) => pair.startsWith('NODE_OPTIONS='));
    const NODE_OPTIONS = at < 0 ? '' : envPairs.splice(at, 1)[0]?.replace('NODE_OPTIONS=', '');
    envPairs.push(`NODE_OPTIONS=${withErrorWatch({ NODE_OPTIONS }, __filename, errors).NODE_OPTIONS}`);
  });
}

const isRunner = IN_PROCESS_RUNNER.test(process.argv[1] ?? '');
if (isRunner || TEST_PROCESS_VARIABLES.some((name) => process.env[name])) hideErrorWatch(__filename);
if (isRunner && file) watchWorkers(file);
