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
