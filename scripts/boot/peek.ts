import fs from 'node:fs';

// Fresh memory is slow to touch, so short-lived reads share one buffer.
let scratch = Buffer.allocUnsafe(512 * 1024);

/** Bytes of an open file, valid until the next call. */
export function peek(descriptor: number, offset: number, length: number): Buffer {
  if (length > scratch.length) scratch = Buffer.allocUnsafe(length);
  return scratch.subarray(0, fs.readSync(descriptor, scratch, 0, length, offset));
}
