import fs from 'node:fs';
import path from 'node:path';
import { type AdapterRequest, REQUEST_FILE, ROWS_SUFFIX, type Row } from '../adapter.ts';
import { beyond, type TestId, type TestResult } from '../test-report.ts';
import { around } from './patch.ts';

export const MAX_MESSAGE_CHARS = 4000;
const BATCH_CHARS = 64 * 1024;

// Tests replace these with fakes.
const { openSync, writeSync, realpathSync } = fs;
const { stringify } = JSON;

export interface Outcome {
  /** Absolute, or from the folder in which the runner started. */
  file: string;
  /** The suites, then the test. None for a failure that is no test's. */
  titles: string[];
  outcome: TestResult['outcome'];
  message?: string;
  /** Where it is declared, for a failure whose stack does not name its file. */
  line?: number;
}

export interface SnapshotSettings {
  updateSnapshot: string;
}

/** One start of a runner: its rows, and what was asked of it. */
export interface Recording {
  isSelecting: boolean;
  isTolerating: boolean;
  /** `tolerated` was given, if only as an empty list: the caller wants to learn of every failure. */
  wantsAllFailures: boolean;
  isSelected(file: string): boolean;
  add(outcome: Outcome): void;
  /** Turns off the writing of snapshots in these settings of jest or vitest, if that was asked for. */
  freezeSnapshots(settings: SnapshotSettings): void;
  /** It stopped early, or failed for a reason that is no test's. */
  spoil(): void;
  /** Runs the adapter's own code, whose faults must not reach the runner. */
  guard(work: () => void): void;
  /** All tests are in. True if some failed and all of those are tolerated: the adapter then clears that failure. */
  finish(): boolean;
}

export function readRequest(folder: string): AdapterRequest {
  return JSON.parse(fs.readFileSync(path.join(folder, REQUEST_FILE), 'utf8'));
}

function realPath(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

function lineIn(message: string, file: string): number | undefined {
  for (const spelling of [file, encodeURI(file)]) {
    const line = Number.parseInt(message.split(`${spelling}:`)[1] ?? '', 10);
    if (line) return line;
  }
  return undefined;
}

/** Keeps the end too, where the stack is. */
function shorten(message: string): string {
  if (message.length <= MAX_MESSAGE_CHARS) return message;
  return `${message.slice(0, MAX_MESSAGE_CHARS * 0.7)}\n…\n${message.slice(-MAX_MESSAGE_CHARS * 0.3)}`;
}

function rowWriter(folder: string): (row: Row) => void {
  const descriptor = openSync(path.join(folder, `${Date.now()}-${process.pid}${ROWS_SUFFIX}`), 'wx');
  let batch = '';
  return (row) => {
    batch += `${stringify(row)}\n`;
    // A failure is written at once, since the process may be killed.
    if (row.row === 'test' && row.outcome !== 'failed' && batch.length < BATCH_CHARS) return;
    writeSync(descriptor, batch);
    batch = '';
  };
}

const exitListeners: ((code: number) => void)[] = [];

/**
 * Calls back after the process's own listeners, which may still change the code.
 * The first call comes before the runner loads, since signal-exit puts back the `emit` that it found.
 */
function afterExit(listener: (code: number) => void): void {
  if (exitListeners.push(listener) > 1) return;
  around(process as { emit(name: string, code?: unknown): boolean }, 'emit', (_, proceed, ...event) => {
    const hadListeners = proceed(...event);
    if (event[0] !== 'exit') return hadListeners;
    for (const listen of exitListeners) listen(Number(process.exitCode ?? event[1] ?? 0));
    return hadListeners;
  });
}

export function startRecording(folder: string, runner: string, followsRequests = true): Recording {
  const { top, ...request } = readRequest(folder);
  // Wireit would remember a partial run as a pass, and nothing turns that off.
  const canSelect = followsRequests && process.env.npm_lifecycle_script !== 'wireit';
  const { only, keepsSnapshots, tolerated = [] } = canSelect ? request : {};
  const selected = new Set(only);
  const failures: TestId[] = [];

  const cwd = process.cwd();
  const names = new Map<string, string>();
  const nameOf = (file: string): string => {
    const name =
      names.get(file) ??
      path
        .relative(top, realPath(path.resolve(cwd, file)))
        .split(path.sep)
        .join('/');
    names.set(file, name);
    return file && name;
  };

  const write = rowWriter(folder);
  const state = { isSpoiled: false, isFinished: false, isExcused: false, isFrozen: false };
  const isTolerable = (): boolean => !state.isSpoiled && beyond(failures, tolerated).length === 0;
  const recording: Recording = {
    isSelecting: only !== undefined,
    isTolerating: tolerated.length > 0,
    wantsAllFailures: canSelect && request.tolerated !== undefined,
    isSelected: (file) => !only || selected.has(nameOf(file)),
    add({ file, titles, outcome, message = '', line }) {
      const id = { file: nameOf(file), name: titles.join(' > ') };
      if (outcome !== 'failed') return write({ row: 'test', ...id, outcome });
      // The whole check may write that snapshot, and pass.
      if (state.isFrozen && /^.*snapshot/i.test(message)) return write({ row: 'test', ...id, outcome: 'skipped' });
      failures.push(id);
      write({ row: 'test', ...id, outcome, line: lineIn(message, id.file) ?? line, message: shorten(message) });
    },
    freezeSnapshots(settings) {
      if (!keepsSnapshots || settings.updateSnapshot === 'none') return;
      state.isFrozen = true;
      settings.updateSnapshot = 'none';
    },
    spoil() {
      state.isSpoiled = true;
    },
    guard(work) {
      try {
        work();
      } catch {
        recording.spoil();
      }
    },
    finish() {
      state.isFinished = true;
      state.isExcused = failures.length > 0 && isTolerable();
      return state.isExcused;
    },
  };

  write({ row: 'start', runner, canSelect });
  afterExit((code) => {
    if (state.isExcused && !isTolerable()) process.exitCode = code || 1;
    const isExplained = code === 0 || (failures.length > 0 && !state.isExcused);
    recording.guard(() => write({ row: 'end', isClean: state.isFinished && !state.isSpoiled && isExplained }));
  });
  return recording;
}

/** Starts recording on the first call, as a runner may be asked only for its version. One that fails before that has an unclean end. */
export function recordOnDemand(folder: string, runner: string): (followsRequests?: boolean) => Recording {
  let recording: Recording | undefined;
  afterExit((code) => {
    try {
      if (code !== 0) recording ??= startRecording(folder, runner, false);
    } catch {
      // The attempt is over, and its folder gone.
    }
  });
  return (followsRequests) => {
    recording ??= startRecording(folder, runner, followsRequests);
    return recording;
  };
}
