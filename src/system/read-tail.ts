import fs from 'node:fs';
import { unlessMissing } from './files.ts';

/** The last `maxBytes` of a file, which may start inside a line. Empty when there is no such file. */
export function readTail(file: string, maxBytes: number): string {
  const descriptor = unlessMissing(() => fs.openSync(file, 'r'));
  if (descriptor === null) return '';
  try {
    const { size } = fs.fstatSync(descriptor);
    const bytes = Buffer.allocUnsafe(Math.min(size, maxBytes));
    return bytes.toString('utf8', 0, fs.readSync(descriptor, bytes, 0, bytes.length, size - bytes.length));
  } finally {
    fs.closeSync(descriptor);
  }
}
