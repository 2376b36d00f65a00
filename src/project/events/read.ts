import fs from 'node:fs';
import * as z from 'zod/mini';
import { unlessMissing } from '../../system/files.ts';
import { parseJson } from '../formats/stored.ts';
import { busFiles, EVENT_VERSION } from './record.ts';

const CHUNK_BYTES = 64 * 1024;
/** A longer line is skipped without being held in memory. */
export const MAX_ROW_BYTES = 4 * 1024 * 1024;
/** Deeper nesting would overflow the stack of whatever walks the row. Only a long row can be nested that deep. */
const MAX_DEPTH = 200;
const HEAD_BYTES = 96;
const NEWLINE = 0x0a;

/** People and other tools append rows too, so nothing but these two fields can be relied on. */
export interface BusRow {
  at: string;
  type: string;
  [field: string]: unknown;
}

/** A place in the bus. A file is known by its inode and first bytes, which a rotation keeps and a rewrite does not. */
export const cursorSchema = z.object({ inode: z.number(), head: z.string(), offset: z.number() });
export type Cursor = z.output<typeof cursorSchema>;

export type RowVisitor = (row: BusRow, time: number) => void;

export interface ReadOptions {
  /** Leaves out files that were last written before this time. */
  since?: number;
  after?: Cursor | null;
  /** Reads only this much of the newest rows. */
  maxBytes?: number;
  /** Called before any row when `after` is no longer in the bus. */
  onRestart?(): void;
}

export interface Reading {
  /** Rows that are torn, lack `at` or `type`, or come from a newer realcheck. */
  skipped: number;
  cursor: Cursor | null;
}

interface OpenFile {
  descriptor: number;
  stats: fs.Stats;
  head: string;
}

function openFile(file: string): OpenFile | null {
  const descriptor = unlessMissing(() => fs.openSync(file, 'r'));
  if (descriptor === null) return null;
  const bytes = Buffer.allocUnsafe(HEAD_BYTES);
  const head = bytes.toString('latin1', 0, fs.readSync(descriptor, bytes, 0, HEAD_BYTES, 0));
  return { descriptor, stats: fs.fstatSync(descriptor), head };
}

function holds({ stats, head }: OpenFile, cursor: Cursor): boolean {
  return stats.ino === cursor.inode && stats.size >= cursor.offset && head.startsWith(cursor.head);
}

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === MAX_DEPTH || Object.values(value).some((field) => isTooDeep(field, depth + 1));
}

/** False for a line that is neither a row nor blank. */
function visitLine(line: string, visit: RowVisitor): boolean {
  const text = line.trim();
  if (text === '') return true;
  // A failed parse costs far more than this look at both ends.
  const row = text.startsWith('{') && text.endsWith('}') ? (parseJson(text) as BusRow | undefined) : undefined;
  if (typeof row?.type !== 'string' || typeof row.at !== 'string') return false;
  if (text.length > 2 * MAX_DEPTH && isTooDeep(row)) return false;
  const time = Date.parse(row.at);
  if (Number.isNaN(time) || (row.version !== undefined && !(Number(row.version) <= EVENT_VERSION))) return false;
  visit(row, time);
  return true;
}

/** Returns the offset at which the next read should start. */
function readLines(file: OpenFile, start: number, startsMidLine: boolean, onLine: (line: string) => boolean): number {
  let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let offset = start;
  let discarding = startsMidLine;
  while (offset < file.stats.size) {
    const wanted = Math.min(buffer.length, file.stats.size - offset);
    const length = fs.readSync(file.descriptor, buffer, 0, wanted, offset);
    const end = length > 0 ? buffer.lastIndexOf(NEWLINE, length - 1) : -1;
    if (end >= 0) {
      const from = discarding ? buffer.indexOf(NEWLINE) + 1 : 0;
      for (const line of buffer.toString('utf8', from, end).split('\n')) onLine(line);
      discarding = false;
      offset += end + 1;
    } else if (length < buffer.length) {
      // A last line without its newline was typed by hand, or is still being written and must be read again.
      return discarding || onLine(buffer.toString('utf8', 0, length)) ? offset + length : offset;
    } else if (buffer.length < MAX_ROW_BYTES) {
      buffer = Buffer.allocUnsafe(MAX_ROW_BYTES);
    } else {
      if (!discarding) onLine('too long');
      discarding = true;
      offset += length;
    }
  }
  return offset;
}

/** Newest first, so that a reader which is nearly up to date opens one file. */
function openNeeded(home: string, { since = 0, after, maxBytes = Infinity }: ReadOptions): OpenFile[] {
  const files: OpenFile[] = [];
  let bytes = 0;
  for (const name of busFiles(home).reverse()) {
    const file = openFile(name);
    if (!file) continue;
    files.unshift(file);
    bytes += file.stats.size;
    if ((after && holds(file, after)) || bytes >= maxBytes || file.stats.mtimeMs < since) break;
  }
  return files;
}

/** Visits the rows in the order they were written, in bounded memory. */
export function readBus(home: string, visit: RowVisitor, options: ReadOptions = {}): Reading {
  const { after, since = 0, maxBytes = Infinity } = options;
  const reading: Reading = { skipped: 0, cursor: null };
  const onLine = (line: string): boolean => {
    const isRow = visitLine(line, visit);
    if (!isRow) reading.skipped++;
    return isRow;
  };
  const files = openNeeded(home, options);
  try {
    const resumes = after && files[0] && holds(files[0], after);
    if (after && !resumes) options.onRestart?.();
    const excess = files.reduce((bytes, { stats }) => bytes + stats.size, 0) - maxBytes;
    for (const [index, file] of files.entries()) {
      if (file.stats.mtimeMs < since) continue;
      const known = index === 0 && resumes ? after.offset : 0;
      const cut = index === 0 && excess > known;
      const offset = readLines(file, cut ? excess - 1 : known, cut, onLine);
      reading.cursor = { inode: file.stats.ino, head: file.head, offset };
    }
    return reading;
  } finally {
    for (const { descriptor } of files) fs.closeSync(descriptor);
  }
}
