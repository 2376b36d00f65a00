import type { Language } from '../languages.ts';
import { firstFrom, lineFinder } from './positions.ts';

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  kind: 'word' | 'literal' | 'mark';
  /** A string has double quotes here, whichever it was written with. */
  text: string;
  /** Set on the first token of a line. */
  indent?: number;
  /** How many brackets are open around it. */
  depth: number;
  /** For a bracket, the index of the other one. */
  partner?: number;
}

/** Just enough of a file's structure to find tests in six languages, and it never fails on broken code. */
export interface Code {
  text: string;
  language: Language;
  tokens: Token[];
  /** The text with comments and the insides of strings turned to spaces. */
  masked: string;
  lineAt(offset: number): number;
}

const scanners = new Map<Language, RegExp>();

function scannerFor(language: Language): RegExp {
  const { comment, string } = language;
  const scanner =
    scanners.get(language) ??
    new RegExp(`(?<comment>${comment.source})|(?<string>${string.source})|(?<word>[\\w$\\u0080-\\uffff]+)|\\S`, 'g');
  scanners.set(language, scanner);
  return scanner;
}

function describeToken(match: RegExpExecArray): Pick<Token, 'kind' | 'text'> {
  const [text] = match;
  if (match.groups?.string) {
    const isQuoted = /^['"`]/.test(text);
    return { kind: 'literal', text: isQuoted ? `"${text.slice(1, -1).replace(/\\(?=['"])/g, '')}"` : text };
  }
  return { kind: match.groups?.word ? (/^\d/.test(text) ? 'literal' : 'word') : 'mark', text };
}

export function readCode(text: string, language: Language): Code {
  const tokens: Token[] = [];
  const open: number[] = [];
  let masked = '';
  for (const match of text.matchAll(scannerFor(language))) {
    const [start, end] = [match.index, match.index + match[0].length];
    const gap = text.slice(masked.length, start);
    if (match.groups?.comment) {
      masked += gap + ' '.repeat(end - start);
      continue;
    }
    const isBlanked = match.groups?.string && end - start > 2;
    masked += gap + (isBlanked ? `${text[start]}${' '.repeat(end - start - 2)}${text[end - 1]}` : match[0]);
    const partner = /^[)\]}]$/.test(match[0]) ? open.pop() : undefined;
    const indent = gap.includes('\n') || tokens.length === 0 ? gap.length - gap.lastIndexOf('\n') - 1 : undefined;
    const { kind, text: spelling } = describeToken(match);
    if (partner !== undefined) (tokens[partner] as Token).partner = tokens.length;
    tokens.push({ kind, text: spelling, start, end, indent, depth: open.length, partner });
    if (/^[([{]$/.test(match[0])) open.push(tokens.length - 1);
  }
  return { text, language, tokens, masked, lineAt: lineFinder(text) };
}

/** The index of the token at or after an offset. */
export function tokenIndex({ tokens }: Code, offset: number): number {
  return firstFrom(tokens, ({ end }) => end > offset);
}

export function tokensIn(code: Code, { start, end }: Span): Token[] {
  return code.tokens.slice(tokenIndex(code, start), tokenIndex(code, end));
}

export function findAll(text: string, pattern: RegExp): (Span & { text: string })[] {
  return Array.from(text.matchAll(new RegExp(pattern.source, 'gm')), ({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
    text: found,
  }));
}

/** The spans in order, without those that lie inside another. */
export function outermost<Item extends Span>(spans: Item[]): Item[] {
  let reached = 0;
  return spans
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}

/** The one of some ordered, separate spans that holds an offset. */
export function spanAt<Item extends Span>(spans: Item[], offset: number): Item | undefined {
  const span = spans[firstFrom(spans, ({ end }) => end > offset)];
  return span && span.start <= offset ? span : undefined;
}

export function tokensOutside(tokens: Token[], spans: Span[]): Token[] {
  const excluded = outermost(spans);
  return tokens.filter(({ start }) => !spanAt(excluded, start));
}

export function replaceSpans<Item extends Span>(text: string, spans: Item[], by: (span: Item) => string): string {
  let [result, offset] = ['', 0];
  for (const span of outermost(spans)) {
    result += text.slice(offset, span.start) + by(span);
    offset = span.end;
  }
  return result + text.slice(offset);
}

/** What the tokens say, whatever their layout, quotes, semicolons and trailing commas. */
export function spell(tokens: Token[]): string {
  const isTrailing = (index: number): boolean => /^[)\]}]$/.test(tokens[index + 1]?.text ?? '');
  return tokens
    .filter(({ text }, index) => text !== ';' && !(text === ',' && isTrailing(index)))
    .map(({ text }) => text)
    .join(' ');
}
