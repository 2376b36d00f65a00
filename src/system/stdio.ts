import fs from 'node:fs';
import { errorCode } from './errors.ts';

// Descriptors are used directly: setting up process.stdin or process.stdout costs a hook several milliseconds.

export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** The other end may have made the descriptor non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      sleepSync(1);
    }
  }
}

export function writeFully(descriptor: number, data: string | Buffer): void {
  const bytes = Buffer.from(data);
  for (let offset = 0; offset < bytes.length; ) offset += whenReady(() => fs.writeSync(descriptor, bytes, offset));
}

export function* readChunks(descriptor: number): Generator<Buffer> {
  for (;;) {
    const buffer = Buffer.allocUnsafe(64 * 1024);
    const length = whenReady(() => fs.readSync(descriptor, buffer));
    if (length === 0) return;
    yield buffer.subarray(0, length);
  }
}
