import type { CodePattern, Language, Prose, Span } from '../language.ts';
import { languageOf } from '../languages.ts';
import { firstFrom, lineFinder } from './positions.ts';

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

/** Just enough of a file's structure to find its tests. Reading never fails on broken code. */
export interface Code {
  text: string;
  language: Language;
  tokens: Token[];
  /** The text with comments and the insides of strings turned to spaces. */
  masked: string;
  lineAt(offset: number): number;
}

export type Match = Span & { text: string };

/** Comments and strings by their patterns alone: quick, and right for most code. */
export function lexProse(text: string, { comment, string }: Language): Prose[] {
  if (!comment || !string) return [];
  return Array.from(text.matchAll(new RegExp(`(?<comment>${comment.source})|${string.source}`, 'g')), (match) => ({
    kind: match.groups?.comment ? 'comment' : 'string',
    start: match.index,
    end: match.index + match[0].length,
  }));
}

export function findProse(file: string, text: string): Prose[] {
  const language = languageOf(file, text);
  return outermost(language.parse?.(file, text) ?? lexProse(text, language));
}

function mask(text: string, prose: Prose[]): string {
  return replaceSpans(text, prose, ({ kind, start, end }) => {
    if (kind !== 'string') return ' '.repeat(end - start);
    return end - start > 2 ? `${text[start]}${' '.repeat(end - start - 2)}${text[end - 1]}` : text.slice(start, end);
  });
}

function spellLiteral(text: string, { kind }: Prose): string {
  return kind === 'string' && /^['"`]/.test(text) ? `"${text.slice(1, -1).replace(/\\(?=['"])/g, '')}"` : text;
}

/** Reads without a parser, which a quick stop has no time to load. */
export function skimCode(file: string, text: string): Code {
  return readCode(file, text, lexProse(text, languageOf(file, text)));
}

export function readCode(file: string, text: string, prose = findProse(file, text)): Code {
  const proseAt = new Map(prose.map((span) => [span.start, span]));
  const tokens: Token[] = [];
  const open: number[] = [];
  const scanner = /([\w$\u0080-\uffff]+)|\S/g;
  let offset = 0;
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    const { 0: found, 1: word, index: start } = match;
    const span = proseAt.get(start);
    const end = span?.end ?? start + found.length;
    const gap = text.slice(offset, start);
    offset = scanner.lastIndex = end;
    if (span?.kind === 'comment') continue;
    const kind = span || /^\d/.test(found) ? 'literal' : word ? 'word' : 'mark';
    const partner = kind === 'mark' && ')]}'.includes(found) ? open.pop() : undefined;
    const indent = gap.includes('\n') || tokens.length === 0 ? gap.length - gap.lastIndexOf('\n') - 1 : undefined;
    const spelling = span ? spellLiteral(text.slice(start, end), span) : found;
    if (partner !== undefined) (tokens[partner] as Token).partner = tokens.length;
    tokens.push({ kind, text: spelling, start, end, indent, depth: open.length, partner });
    if (kind === 'mark' && '([{'.includes(found)) open.push(tokens.length - 1);
  }
  return { text, language: languageOf(file, text), tokens, masked: mask(text, prose), lineAt: lineFinder(text) };
}

/** Matches outside comments and strings. A file that does not even mention the call is not parsed. */
export function findInCode(file: string, text: string, [call, rest]: CodePattern | [] = []): Match[] {
  if (findAll(text, call).length === 0) return [];
  return findAll(mask(text, findProse(file, text)), new RegExp(`(?:${call?.source})${rest?.source ?? ''}`));
}

/** The import statements at the top level. */
export function importsOf({ text, masked, language }: Code): Match[] {
  const isTopLevel = ({ start }: Span): boolean => (text[start - 1] ?? '\n') === '\n' && /\S/.test(masked[start] ?? '');
  return findAll(text, language.imports).filter(isTopLevel);
}

/** The index of the token at or after an offset. */
export function tokenIndex({ tokens }: Code, offset: number): number {
  return firstFrom(tokens, ({ end }) => end > offset);
}

export function tokensIn(code: Code, { start, end }: Span): Token[] {
  return code.tokens.slice(tokenIndex(code, start), tokenIndex(code, end));
}

export function findAll(text: string, pattern: RegExp | undefined): Match[] {
  if (!pattern) return [];
  const matches = text.matchAll(new RegExp(pattern.source, 'gm'));
  return Array.from(matches, ({ 0: found, index }) => ({ start: index, end: index + found.length, text: found }));
}

/** The spans in order, without those that lie inside another. */
export function outermost<Item extends Span>(spans: Item[]): Item[] {
  const kept: Item[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  }
  return kept;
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
