import { fieldsOf, listOf, textOf } from '../hosts/event.ts';
import { parseJson } from '../project/formats/stored.ts';
import type { Reason } from './schema.ts';

export interface Answer {
  verdict: 'ok' | 'send-back';
  reasons: Reason[];
}

/** Each false start is scanned to the end of the text, so their number is bounded. */
const MAX_FALSE_STARTS = 100;
const ONLY_A_FENCE = /^\s*(?:```+(?:json)?\s*)?$/i;
const NO_REASON: Reason = { file: '', line: 0, text: 'The reviewer gave no reason. Compare the change with the goal.' };

/** Where the object that opens at `start` ends, or -1. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at + 1;
  }
  return -1;
}

/** The outermost JSON objects in a text that may hold prose too. */
function* objectsIn(text: string): Generator<{ fields: Record<string, unknown>; start: number; end: number }> {
  const opening = /\{\s*"/g;
  let falseStarts = 0;
  for (let found = opening.exec(text); found && falseStarts < MAX_FALSE_STARTS; found = opening.exec(text)) {
    const end = endOfObject(text, found.index);
    // Models leave real line breaks inside strings.
    const value = end < 0 ? undefined : parseJson(text.slice(found.index, end).replace(/[\n\r\t]/g, ' '));
    if (value === undefined) {
      falseStarts++;
      continue;
    }
    yield { fields: fieldsOf(value), start: found.index, end };
    opening.lastIndex = end;
  }
}

function readReason(given: unknown): Reason[] {
  const { file, line, text } = fieldsOf(given);
  const words = textOf(given) ?? textOf(text);
  const number = typeof line === 'number' ? line : Number.parseInt(textOf(line) ?? '', 10);
  if (!words?.trim()) return [];
  return [{ file: textOf(file) ?? '', line: Number.isSafeInteger(number) && number > 0 ? number : 0, text: words }];
}

/**
 * The verdict in a reviewer's output, or null. A reviewer may quote the diff, and the diff may hold an "ok". So a
 * send-back counts wherever it stands, and an ok only at the start or the end.
 */
export function parseAnswer(output: string): Answer | null {
  let accepted: Answer | null = null;
  for (const { fields, start, end } of objectsIn(output)) {
    const verdict = textOf(fields.verdict)?.trim().toLowerCase() ?? '';
    if (/^send[-_ ]?back$/.test(verdict)) {
      const reasons = listOf(fields.reasons).flatMap(readReason);
      return { verdict: 'send-back', reasons: reasons.length > 0 ? reasons : [NO_REASON] };
    }
    const standsApart = (): boolean =>
      ONLY_A_FENCE.test(output.slice(0, start)) || ONLY_A_FENCE.test(output.slice(end));
    if (verdict === 'ok' && standsApart()) accepted = { verdict, reasons: [] };
  }
  return accepted;
}
