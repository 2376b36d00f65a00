import type { Span } from '../language.ts';
import { type Code, type Token, tokenIndex } from './code.ts';

// Each function takes the offset at which a pattern matched, and gives the whole construct.

/** How many tokens a header or a run of attributes may have. It keeps broken code from costing quadratic time. */
const MAX_HEADER_TOKENS = 400;

function spanOf({ tokens }: Code, first: number, last: number): Span {
  return { start: tokens[first]?.start ?? 0, end: tokens[Math.min(last, tokens.length - 1)]?.end ?? 0 };
}

/** The index of a closing bracket for its opening one; any other token's own. */
function lastOf(tokens: Token[], index: number): number {
  return Math.max(tokens[index]?.partner ?? index, index);
}

/** `test.each(rows)('name', …)`, with the offset of its last argument list. */
export function callExtent(code: Code, offset: number): Span & { lastArguments: number } {
  const { tokens } = code;
  const first = tokenIndex(code, offset);
  let open = first;
  while (open < tokens.length && tokens[open]?.text !== '(') {
    if (open - first > MAX_HEADER_TOKENS) break;
    open++;
  }
  while (tokens[lastOf(tokens, open) + 1]?.text === '(' && lastOf(tokens, open) > open) open = lastOf(tokens, open) + 1;
  return { ...spanOf(code, first, lastOf(tokens, open)), lastArguments: open };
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

function lineStart(tokens: Token[], index: number): number {
  let first = index;
  while (first > 0) {
    const { indent, partner = first } = tokens[first] as Token;
    if (partner >= first && indent !== undefined) break;
    first = Math.min(partner, first - 1);
  }
  return first;
}

/** A line with its decorators, the lines indented under it, and Ruby's `end`. */
export function indentExtent(code: Code, offset: number): Span {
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
