import fs from 'node:fs';

// Memory costs a hook time only when it is first touched, so all passing reads share this.
let scratch = Buffer.allocUnsafe(512 * 1024);

/** Bytes of an open file, valid until the next call. */
export function peek(descriptor: number, offset: number, length: number): Buffer {
  if (length > scratch.length) scratch = Buffer.allocUnsafe(length);
  return scratch.subarray(0, fs.readSync(descriptor, scratch, 0, length, offset));
}
