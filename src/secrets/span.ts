export const MASK = '[REDACTED]';

/** Where a secret stands in a text. `end` is exclusive. */
export interface Span<Kind = string> {
  start: number;
  end: number;
  kind: Kind;
}

/** A pattern ends with its secret: the last group that took part, or else the whole match. */
export const secretOf = (match: RegExpExecArray): string => match.findLast(Boolean) ?? '';

export function findMatches<const Kind>(
  text: string,
  pattern: RegExp,
  kind: Kind,
  accept: (match: RegExpExecArray) => boolean = () => true,
): Span<Kind>[] {
  return [...text.matchAll(pattern)].filter(accept).map((match) => {
    const end = match.index + match[0].length;
    return { start: end - secretOf(match).length, end, kind };
  });
}

export function textsOf(text: string, spans: Span[]): string[] {
  return spans.map(({ start, end }) => text.slice(start, end));
}

export function inOrder(spans: Span[]): Span[] {
  return spans.toSorted((a, b) => a.start - b.start);
}

/** Spans that overlap become one mask, so that no rule leaves a part of what another found. */
export function mask(text: string, spans: Span[]): string {
  let masked = '';
  let position = 0;
  for (const { start, end } of inOrder(spans)) {
    if (start >= position) masked += text.slice(position, start) + MASK;
    position = Math.max(position, end);
  }
  return masked + text.slice(position);
}
