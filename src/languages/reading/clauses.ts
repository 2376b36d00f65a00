import type { Span } from '../language.ts';
import { type Code, findAll, type Token, tokenIndex } from './code.ts';
import { lastOf, lineStart, statementExtent } from './extents.ts';

/** A keyword such as `if` or `catch`, what follows it, and the code that it governs. */
export interface Clause extends Span {
  header: Token[];
  body: Token[];
}

/** A `catch`, `except` or `rescue`. */
export interface Handler extends Clause {
  /** The code whose errors it gets. */
  guarded: Span;
}

/** Longer headers and bodies are cut, so that broken or deeply nested code costs linear time. */
const MAX_TOKENS = 2000;

/** The parts between separators that stand outside all of the tokens' brackets. */
export function splitAt(tokens: Token[], separator: RegExp): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    const separates = token.depth === tokens[0]?.depth && token.kind !== 'literal' && separator.test(token.text);
    if (separates) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts.filter((part) => part.length > 0);
}

/** The index of the first token from `first` on that passes, stepping over brackets. */
export function seek(tokens: Token[], first: number, passes: (token: Token, index: number) => boolean): number {
  let index = first;
  while (index < Math.min(tokens.length, first + MAX_TOKENS) && !passes(tokens[index] as Token, index)) {
    index = lastOf(tokens, index) + 1;
  }
  return index;
}

export function between(tokens: Token[], first: number, end: number): Token[] {
  return tokens.slice(first, Math.min(end, first + MAX_TOKENS));
}

/** What a bracket holds. */
export function inside(tokens: Token[], open: number): Token[] {
  return between(tokens, open + 1, lastOf(tokens, open));
}

export function statementAt(code: Code, first: number): Token[] {
  const { end } = statementExtent(code, code.tokens[first]?.start ?? code.text.length);
  return between(code.tokens, first, tokenIndex(code, end));
}

function indentedParts({ tokens, language }: Code, keyword: number): [Token[], Token[]] {
  const own = tokens[lineStart(tokens, keyword)]?.indent ?? 0;
  const open = seek(tokens, keyword + 1, ({ text, indent }) => text === language.opensBlock || indent !== undefined);
  const first = tokens[open]?.indent === undefined ? open + 1 : open;
  const end = seek(tokens, first, ({ indent = Infinity }) => indent <= own);
  return [between(tokens, keyword + 1, open), between(tokens, first, end)];
}

function bracedParts(code: Code, keyword: number): [Token[], Token[]] {
  const { tokens } = code;
  const afterBrackets = lastOf(tokens, keyword + 1) + 1;
  if (tokens[keyword + 1]?.text === '(' && /^[\w$]/.test(tokens[afterBrackets]?.text ?? '')) {
    return [between(tokens, keyword + 1, afterBrackets), statementAt(code, afterBrackets)];
  }
  const open = seek(tokens, keyword + 1, ({ text }) => /^[{})\]]$/.test(text));
  return [between(tokens, keyword + 1, open), tokens[open]?.text === '{' ? inside(tokens, open) : []];
}

export function clauseAt(code: Code, keyword: number): Clause {
  const [header, body] = (code.language.extent === 'indent' ? indentedParts : bracedParts)(code, keyword);
  const { start, end } = code.tokens[keyword] as Token;
  return { header, body, start, end: (body.at(-1) ?? header.at(-1))?.end ?? end };
}

/** Where the `try` of a handler starts. In Ruby a whole method can be one. */
function guardedStart({ tokens, language }: Code, keyword: number): number {
  const { indent: own = 0, depth, text: handlerWord } = tokens[keyword] as Token;
  const opens = ({ text, indent = Infinity, depth: at }: Token): boolean =>
    at <= depth && text !== handlerWord && (language.extent === 'indent' ? indent <= own : text === 'try');
  let index = keyword - 1;
  for (let steps = 0; index > 0 && steps < MAX_TOKENS && !opens(tokens[index] as Token); steps++) {
    index = Math.min(tokens[index]?.partner ?? index, index - 1);
  }
  return tokens[index]?.start ?? 0;
}

export function findHandlers(code: Code): Handler[] {
  return findAll(code.masked, code.language.handler).map(({ start }) => {
    const keyword = tokenIndex(code, start);
    return { ...clauseAt(code, keyword), guarded: { start: guardedStart(code, keyword), end: start } };
  });
}
