import type { EventEmitter } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describeError } from './describe-error.ts';
import { isPreloadArgument, removePreload } from './node-options.ts';
import { around, beforeSpawn, load } from './patch.ts';
import { type Recording, startRecording } from './recording.ts';

// An added reporter would displace the default one, or break the pairing of the user's reporters with their
// destinations. So this listens to the runner's own test objects, which `async_hooks` hands out.

const KNOWN_MAJORS = { oldest: 20, newest: 26 };
const STRAY_ERROR = /generated asynchronous activity after|coverage does not meet threshold|^Warning: .*coverage/;
/** Node's last words after an uncaught error. One in an `exit` listener comes after the tests, with the same exit code. */
const FATAL_ERROR = /Node\.js v[\d.]+\s*$/;
const DECLARES_TESTS = /['"]node:test['"][\s\S]*^(?:await )?(?:describe|suite|it|test)[.(]/m;

interface Failure extends Error {
  failureType?: string;
  exitCode?: number | null;
  signal?: string | null;
}

interface TestEvent {
  type: string;
  data: {
    name: string;
    nesting: number;
    file?: string;
    line?: number;
    message?: string;
    skip?: unknown;
    todo?: unknown;
    expectFailure?: unknown;
    details?: { type?: string; error?: Failure };
  };
}

interface Test {
  name: string;
  root: Test;
  error: Failure | null;
  reported: boolean;
  reporter: EventEmitter;
  harness: { coverage(): unknown };
  fn(): unknown;
  start(): unknown;
  report(): void;
  postRun(...args: unknown[]): void;
  /** Of a test that stands for a file: receives each event of the file's process. */
  addToReport(event: TestEvent): void;
}

const RESULT_EVENTS = ['test:start', 'test:pass', 'test:fail'];
const isSet = (directive: unknown): boolean => directive !== undefined && directive !== false;

/** Reads the events of one process in their order. A test belongs to `entry` even if a helper declares it. */
function resultReader(recording: Recording, entry: string | null): (event: TestEvent) => void {
  const open: string[] = [];
  return ({ type, data }) => {
    const { name, nesting, details } = data;
    if (type === 'test:start') {
      open[nesting] = name;
      return;
    }
    const file = entry ?? data.file ?? '';
    const titles = [...open.slice(0, nesting), name];
    const isTest = details?.type !== 'suite' && name !== data.file;
    const isWaived = isSet(data.todo) || (type === 'test:pass' && (isSet(data.skip) || isSet(data.expectFailure)));
    if (isWaived || type === 'test:pass') {
      if (isTest) recording.add({ file, titles, outcome: isWaived ? 'skipped' : 'passed' });
    } else if (details?.error?.failureType !== 'subtestsFailed') {
      const isOwn = isTest && details?.error?.failureType !== 'hookFailed';
      const message = describeError(details?.error?.cause ?? details?.error?.message);
      recording.add({ file, titles: isOwn ? titles : [], outcome: 'failed', message, line: data.line });
    }
  };
}

/** Follows the process of one file under `node --test`, or keeps it from starting. */
function followFile(recording: Recording, test: Test): void {
  const events: TestEvent[] = [];
  let stderr = '';
  let hasBegun = false;
  let hasEnded = false;
  around(test, 'start', (_, proceed) => {
    if (!recording.isSelected(test.name)) test.fn = test.report = () => {};
    return proceed();
  });
  around(test, 'addToReport', (_, proceed, event) => {
    if (RESULT_EVENTS.includes(event.type)) events.push(event);
    if (event.type === 'test:stderr') stderr = `${stderr}${event.data.message}`.slice(-16_000);
    hasBegun ||= event.type === 'test:enqueue';
    hasEnded ||= event.type === 'test:plan' && event.data.nesting === 0;
    proceed(event);
  });
  // Only once it has reported are the errors in its events readable.
  around(test, 'report', (_, proceed) => {
    proceed();
    recording.guard(() => {
      const { name: file, error } = test;
      const hasResults = events.length > 0;
      events.splice(0).forEach(resultReader(recording, file));
      const isKilled = error && (error.signal || error.exitCode !== 1);
      if (isKilled || (hasBegun && !hasEnded)) recording.spoil();
      if (error && (error.failureType !== 'subtestsFailed' || isKilled || !hasEnded || FATAL_ERROR.test(stderr))) {
        const ending = error.signal ?? (error.exitCode ? `exit code ${error.exitCode}` : error.message);
        recording.add({ file, titles: [], outcome: 'failed', message: `${stderr}The process ended with ${ending}` });
      } else if (!hasResults && !hasBegun) {
        // A plain script passes by exiting 0. So does a file whose first test exits before any event is sent.
        if (DECLARES_TESTS.test(fs.readFileSync(file, 'utf8'))) recording.spoil();
        else recording.add({ file, titles: [], outcome: 'passed' });
      }
    });
  });
}

function followRoot(recording: Recording, root: Test, { isolates, entry }: Mode): void {
  root.reporter.on('test:diagnostic', ({ message }) => STRAY_ERROR.test(message) && recording.spoil());
  if (!isolates) {
    const read = resultReader(recording, entry);
    for (const type of RESULT_EVENTS) root.reporter.on(type, (data) => recording.guard(() => read({ type, data })));
  }
  if (recording.isSelecting) root.harness.coverage = () => null;
  let isFinished = false;
  around(root, 'postRun', (_, proceed, ...args) => {
    // Node reports the failure of a top-level hook only if no test failed.
    if (root.error?.failureType === 'hookFailed') recording.spoil();
    proceed(...args);
    if (isFinished || !root.reported) return;
    isFinished = true;
    if (recording.finish()) process.exitCode = 0;
  });
}

function isDestination(file: unknown): boolean {
  const options = `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS} `.replace(/=|"/g, ' ');
  return options.includes(`--test-reporter-destination ${file} `);
}

/** Sends what the user's reporters would write to their files to the attempt's folder. */
export function divertReports(folder: string, isReport: (file: unknown) => boolean): void {
  around(fs as { open(file: unknown, ...rest: unknown[]): void }, 'open', (_, proceed, file, ...rest) => {
    proceed(isReport(file) ? path.join(folder, 'unused-report') : file, ...rest);
  });
}

interface Mode {
  /** Each file has a process of its own. */
  isolates: boolean;
  /** The file that was started as a program. */
  entry: string | null;
  followsRequests: boolean;
}

function follow(folder: string, mode: Mode): void {
  removePreload(process.env);
  const major = Number.parseInt(process.versions.node, 10);
  const isKnown = major >= KNOWN_MAJORS.oldest && major <= KNOWN_MAJORS.newest;
  const recording = startRecording(folder, 'node:test', isKnown && mode.followsRequests);
  if (!isKnown) return;
  if (mode.entry && !recording.isSelected(mode.entry)) {
    recording.finish();
    process.exit(0);
  }
  if (recording.isSelecting) divertReports(folder, isDestination);
  if (mode.isolates) {
    beforeSpawn((_, options) => {
      options.args = options.args.filter((argument) => !isPreloadArgument(argument));
    });
  }
  let hasRoot = false;
  const init = (_id: number, type: string, _trigger: number, test: Test): void => {
    if (type !== 'Test' || test.constructor.name === 'TestHook') return;
    if (test.constructor.name === 'FileTest') recording.guard(() => followFile(recording, test));
    if (hasRoot) return;
    hasRoot = true;
    if (!mode.isolates) hook.disable();
    // Its constructor has yet to run.
    queueMicrotask(() => recording.guard(() => followRoot(recording, test.root, mode)));
  };
  const hook = load('node:async_hooks').createHook({ init }).enable();
}

/** Follows `node --test` at once, and any other process from when it declares a test or calls `run()`. */
export function watchForNodeTest(folder: string, isKnownScript = false): void {
  if (process.execArgv.includes('--test')) {
    const isolates = !/test-isolation[= ]none/.test(`${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS}`);
    follow(folder, { isolates, entry: null, followsRequests: isolates });
    return;
  }
  // The runner sets itself up by listening for this event, and waiting for that costs other programs nothing.
  process.on('newListener', function onListener(event: string) {
    if (event !== 'beforeExit') return;
    try {
      const stack = String(new Error().stack);
      if (!stack.includes('node:internal/test_runner/harness')) return;
      process.off('newListener', onListener);
      // A script that calls `run()` decides its own exit code.
      const isScript = stack.includes('node:internal/test_runner/runner');
      const entry = isScript ? null : (process.argv[1] ?? null);
      follow(folder, { isolates: isScript, entry, followsRequests: isKnownScript || entry !== null });
    } catch {
      // The tests run as they would have.
    }
  });
}
