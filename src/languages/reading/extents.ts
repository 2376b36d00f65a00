import type { Span } from '../language.ts';
import { type Code, type Token, tokenIndex, tokensIn } from './code.ts';

// The exported functions take the offset at which a pattern matched, and give the whole construct.

/** A test or a suite. */
export interface Block extends Span {
  name: string;
  /** The offset of its name. */
  nameAt: number;
}

const DECLARING = /^(?:def|fn|void|func|class|mod)$/;
/** How many tokens a header or a run of attributes may have. It keeps broken code from costing quadratic time. */
const MAX_HEADER_TOKENS = 400;

function spanOf({ tokens }: Code, first: number, last: number): Span {
  return { start: tokens[first]?.start ?? 0, end: tokens[Math.min(last, tokens.length - 1)]?.end ?? 0 };
}

/** The index of a closing bracket for its opening one; any other token's own. */
export function lastOf(tokens: Token[], index: number): number {
  return Math.max(tokens[index]?.partner ?? index, index);
}

function namedBlock(span: Span, name: Token | undefined): Block | null {
  return name && name.start < span.end ? { ...span, name: name.text.replace(/^"|"$/g, ''), nameAt: name.start } : null;
}

/** In `test.each(rows)('name', …)`, the name starts the last argument list. */
function readCall(code: Code, offset: number): Block | null {
  const { tokens, masked } = code;
  const first = tokenIndex(code, offset);
  let open = first;
  while (open < tokens.length && tokens[open]?.text !== '(' && open - first <= MAX_HEADER_TOKENS) open++;
  while (tokens[lastOf(tokens, open) + 1]?.text === '(' && lastOf(tokens, open) > open) open = lastOf(tokens, open) + 1;
  const name = tokens[open + 1];
  // A call with no title and no function, such as `test(value)`, declares nothing.
  const declares = name && (name.kind === 'literal' || /=>|function/.test(masked.slice(name.start, name.start + 300)));
  return declares ? namedBlock(spanOf(code, first, lastOf(tokens, open)), name) : null;
}

/** A declaration with its attributes, up to the end of its braces or its semicolon. */
export function bracesExtent(code: Code, offset: number): Span {
  const { tokens } = code;
  const at = tokenIndex(code, offset);
  let [first, last] = [at, at];
  for (let steps = 0; steps < MAX_HEADER_TOKENS && tokens[at]?.text !== 'func'; steps++) {
    const previous = tokens[first - 1];
    if (!previous || /^[{};]$/.test(previous.text)) break;
    first = Math.min(previous.partner ?? first, first - 1);
  }
  for (let steps = 0; steps < MAX_HEADER_TOKENS && !/^[{};]$/.test(tokens[last]?.text ?? ';'); steps++) {
    last = lastOf(tokens, last) + 1;
  }
  return spanOf(code, first, tokens[last]?.text === '}' ? last - 1 : lastOf(tokens, last));
}

export function lineStart(tokens: Token[], index: number): number {
  let first = index;
  while (first > 0) {
    const { indent, partner = first } = tokens[first] as Token;
    if (partner >= first && indent !== undefined) break;
    first = Math.min(partner, first - 1);
  }
  return first;
}

/** A line with its decorators, the lines indented under it, and Ruby's `end`. */
function indentExtent(code: Code, offset: number): Span {
  const { tokens } = code;
  const at = tokenIndex(code, offset);
  let first = tokens[at - 1]?.text === 'async' ? at - 1 : at;
  const indent = tokens[first]?.indent;
  if (indent === undefined) return spanOf(code, at, at);
  while (first > 0 && tokens[lineStart(tokens, first - 1)]?.text === '@') first = lineStart(tokens, first - 1);
  let next = at + 1;
  while (next < tokens.length && (tokens[next]?.indent ?? Infinity) > indent) next = lastOf(tokens, next) + 1;
  return spanOf(code, first, tokens[next]?.text === 'end' && tokens[next]?.indent === indent ? next : next - 1);
}

export function readBlock(code: Code, offset: number): Block | null {
  const { extent } = code.language;
  if (extent === 'call') return readCall(code, offset);
  const span = (extent === 'braces' ? bracesExtent : indentExtent)(code, offset);
  const header = tokensIn(code, { start: offset, end: Math.min(span.end, offset + 2000) });
  const keyword = header.findIndex(({ text }) => DECLARING.test(text));
  const hasKeyword = extent === 'braces' || keyword === 0;
  const canName = ({ kind, depth }: Token): boolean => kind !== 'mark' && (!hasKeyword || depth === header[0]?.depth);
  return namedBlock(span, header.slice(hasKeyword ? keyword + 1 : 1).find(canName));
}

/** To the end of the statement, over brackets and chained calls. */
export function statementExtent(code: Code, offset: number): Span {
  const { tokens } = code;
  const first = tokenIndex(code, offset);
  let last = first;
  for (let steps = 0; steps < MAX_HEADER_TOKENS; steps++) {
    const next = tokens[last + 1];
    if (!next || /^[;)\]}]$/.test(next.text) || (next.indent !== undefined && next.text !== '.')) break;
    last = lastOf(tokens, last + 1);
  }
  return spanOf(code, first, last);
}
