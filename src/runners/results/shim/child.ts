import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { errorCode } from '../../../system/errors.ts';
import { writeFully } from '../../../system/stdio.ts';

const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** How long to wait for the end of a pipe that a test's daemon may hold open. */
const LINGER_MS = 200;
const MAX_LINE_CHARS = 1024 * 1024;

let running: ChildProcess | undefined;

/** Where the reader has gone, as after `| head`, the runner ends as it would have by itself. */
export function print(descriptor: number, data: string | Buffer): void {
  try {
    writeFully(descriptor, data);
  } catch (error) {
    if (errorCode(error) !== 'EPIPE') throw error;
    running?.kill();
    process.exit(128 + os.constants.signals.SIGPIPE);
  }
}

/** Returns the exit code, as a shell would give it. */
export function runProgram(program: string, args: string[], stdout = 1, stderr = 2): Promise<number> {
  const child = spawn(program, args, { stdio: [0, stdout, stderr] });
  running = child;
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  return new Promise<number>((resolve) => {
    child.on('error', (error) => {
      print(2, `${program}: ${error.message}\n`);
      resolve(127);
    });
    child.on('exit', (code, signal) => resolve(code ?? 128 + os.constants.signals[signal ?? 'SIGKILL']));
  }).finally(() => {
    for (const signal of FORWARDED) process.off(signal, forward);
  });
}

export interface Listener {
  /** Where to copy the stream, byte for byte. */
  copyTo?: number;
  /** Each line, with its line break if it has one. */
  onLine(line: string): void;
}

/** Node would hand the child a socket, on which opening /dev/stdout fails. */
function openPipe(folder: string, listener: Listener): { descriptor: number; drain(): Promise<void> } {
  const file = path.join(folder, `${process.pid}.pipe`);
  execFileSync('/bin/sh', ['-c', 'command -p mkfifo "$0"', file]);
  const fd = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const descriptor = fs.openSync(file, 'w');
  fs.unlinkSync(file);
  const socket = new net.Socket({ fd, writable: false });
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const decoder = new StringDecoder();
  let rest = '';
  socket.on('data', (chunk: Buffer) => {
    if (listener.copyTo) print(listener.copyTo, chunk);
    for (const piece of decoder.write(chunk).split(/(?<=\n)/)) {
      rest += piece;
      if (!piece.endsWith('\n') && rest.length < MAX_LINE_CHARS) continue;
      listener.onLine(rest);
      rest = '';
    }
  });
  return {
    descriptor,
    async drain() {
      fs.closeSync(descriptor);
      // What the pipe still holds is read between the timer and the immediate.
      const timer = setTimeout(() => setImmediate(() => socket.destroy()), LINGER_MS);
      await closed;
      clearTimeout(timer);
      if (rest) listener.onLine(rest);
    },
  };
}

/** Runs a program and listens to it. `stderr` is a listener, `merged` into stdout, or left as it is. */
export async function listenTo(
  [program, ...args]: [string, ...string[]],
  folder: string,
  stdout: Listener,
  stderr?: Listener | 'merged',
): Promise<number> {
  const out = openPipe(folder, stdout);
  const error = typeof stderr === 'object' ? openPipe(folder, stderr) : undefined;
  try {
    return await runProgram(program, args, out.descriptor, stderr === 'merged' ? out.descriptor : error?.descriptor);
  } finally {
    await Promise.all([out.drain(), error?.drain()]);
  }
}

/** The stdout of a quick question to the toolchain. Throws if it fails. */
export function ask(program: string, args: string[]): string {
  return execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'], maxBuffer: 2 ** 28 });
}
