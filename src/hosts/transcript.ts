import { readTail } from '../system/read-tail.ts';

const TAIL_BYTES = 64 * 1024 * 1024;

/** The last rows of a session's transcript. None if the host names no file. */
export function transcriptLines(file: string | undefined): string[] {
  return file ? readTail(file, TAIL_BYTES).split('\n') : [];
}
