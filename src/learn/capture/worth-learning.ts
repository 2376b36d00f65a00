import path from 'node:path';
import { readTail } from '../../system/read-tail.ts';
import { CATCH_UP_BYTES, REPEATS } from '../types.ts';

// Working out a failure's cause costs a hook more than all its other work. A plain search of the stored text shows
// when that can wait: the row stays on the bus, and whichever hook learns next will read it.

const MEMORY_BYTES = 1024 * 1024;
const LINE_CHARS = 200;
/** A word that may differ between two occurrences, or that JSON would escape. */
const VARYING = /[^ ]*[^A-Za-z :,][^ ]*/;

/** Of each line, the longest run of plain words: what another occurrence of the same cause would print too. */
function phrasesOf(error: string): string[] {
  const longest = (line: string): string =>
    line.split(VARYING).reduce((best, part) => (part.trim().length > best.length ? part.trim() : best), '');
  return error
    .split('\n')
    .map((line) => longest(line.slice(0, LINE_CHARS)))
    .filter((phrase) => phrase.length > 2);
}

/** False when this failure cannot be its cause's third, or only repeats the three results before it. */
export function mayEarnLesson(home: string, row: { error: string }): boolean {
  const results = readTail(path.join(home, 'events.jsonl'), CATCH_UP_BYTES)
    .split('\n')
    .filter((line) => line !== '' && !line.includes('"agent.tool_call"'));
  const fields = JSON.stringify(row).slice(1);
  if (results.slice(-REPEATS).filter((line) => line.endsWith(fields)).length === REPEATS) return false;
  const memory = readTail(path.join(home, 'lessons.json'), MEMORY_BYTES);
  const isFamiliar = (phrase: string): boolean =>
    memory.includes(phrase) || results.filter((line) => line.includes(phrase)).length >= REPEATS - 1;
  const phrases = phrasesOf(row.error);
  return phrases.length === 0 || phrases.some(isFamiliar);
}
