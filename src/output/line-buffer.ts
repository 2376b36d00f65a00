import { StringDecoder } from 'node:string_decoder';
import type { Env } from '../project/paths.ts';
import { findEverySecret } from '../secrets/redact.ts';
import { inOrder } from '../secrets/span.ts';
import { clean } from './clean.ts';
import { betweenCharacters } from './cut.ts';

/** A longer line is broken, so that memory does not grow with it. */
const LONGEST_LINE = 64 * 1024;
/** How far to each side of a break a secret is looked for. */
const MARGIN = 4096;
/** A secret that starts this soon after a break may owe its name, as in `password=`, to the text before. */
const NAME_LENGTH = 256;

export interface LineBuffer {
  /** The lines that this chunk completes. */
  push(chunk: Buffer): string;
  /** What is left, as a last line. */
  end(): string;
}

/** A place near the end of `line` that parts no secret: between words if there are any, and never after a name. */
function safeBreak(line: string, env: Env): number {
  const latest = line.length - MARGIN;
  const gap = Math.max(...[' ', ',', '"'].map((separator) => line.lastIndexOf(separator, latest)));
  const offset = (gap > line.length / 2 ? gap : latest) - MARGIN;
  const spans = inOrder(findEverySecret(line.slice(offset, offset + 2 * MARGIN), env));
  const nearby = spans.find(({ start, end }) => start < MARGIN + NAME_LENGTH && end > MARGIN);
  let position = nearby?.end ?? MARGIN;
  for (const { start, end } of spans) if (start < position && end > position) position = end;
  return betweenCharacters(line, offset + position);
}

/** Splits an unfinished line into a finished one and the rest. */
function breakLine(raw: string, env: Env): [finished: string, rest: string] {
  // An escape or a carriage return near the end only makes sense with what follows it.
  const lastControl = Math.max(raw.lastIndexOf('\x1b'), raw.lastIndexOf('\r'));
  const settled = lastControl > raw.length - NAME_LENGTH ? lastControl : raw.length;
  const line = clean(raw.slice(0, settled));
  if (line.length <= 4 * MARGIN) return ['', line + raw.slice(settled)];
  const position = safeBreak(line, env);
  return [`${line.slice(0, position)}\n`, line.slice(position) + raw.slice(settled)];
}

/** Turns one stream's bytes into whole lines, so that a chunk's edge splits no character, escape or token. */
export function createLineBuffer(env: Env): LineBuffer {
  const decoder = new StringDecoder('utf8');
  let unfinished = '';
  return {
    push(chunk) {
      const text = decoder.write(chunk);
      const end = text.lastIndexOf('\n') + 1;
      if (end > 0) {
        const lines = unfinished + text.slice(0, end);
        unfinished = text.slice(end);
        return lines;
      }
      unfinished += text;
      if (unfinished.length <= LONGEST_LINE) return '';
      const [finished, rest] = breakLine(unfinished, env);
      unfinished = rest;
      return finished;
    },
    end() {
      const rest = unfinished + decoder.end();
      return rest && `${rest}\n`;
    },
  };
}
