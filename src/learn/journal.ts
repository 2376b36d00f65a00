import path from 'node:path';
import { appendLines } from '../project/events/record.ts';
import { parseJson } from '../project/formats/stored.ts';
import { readTail } from '../system/read-tail.ts';

const JOURNAL_VERSION = 1;
const TAIL_BYTES = 16 * 1024;

/** JOURNAL: one row for each pass. */
export function journal(home: string, entry: { at: string }): void {
  const row = { version: JOURNAL_VERSION, type: 'selfimprove', ...entry };
  appendLines(path.join(home, 'journal.jsonl'), `${JSON.stringify(row)}\n`);
}

/** When the last pass was journalled, or null before the first. */
export function lastPassAt(home: string): string | null {
  for (const line of readTail(path.join(home, 'journal.jsonl'), TAIL_BYTES).trim().split('\n').reverse()) {
    const at = (parseJson(line) as { at?: unknown } | null | undefined)?.at;
    if (typeof at === 'string' && !Number.isNaN(Date.parse(at))) return at;
  }
  return null;
}
