const MASK = '[REDACTED]';

/** Where a secret stands in a text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
  kind: string;
}

/** The span of `value`, which is the end of `match`. */
export function spanAtEnd(match: RegExpExecArray, value: string, kind: string): Span {
  const end = match.index + match[0].length;
  return { start: end - value.length, end, kind };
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
