// Every closing mark is optional, so that an unclosed one costs no second pass.

export const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
export const HASH_COMMENT = /(?<![$\w])#.*/;
export const QUOTED = /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?/;
export const TRIPLE_QUOTED = /"""[\s\S]*?(?:"""|(?![\s\S]))|'''[\s\S]*?(?:'''|(?![\s\S]))/;
export const REGEX_LITERAL = /\/(?<=[(,=:!&|?~[] ?\/)(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,80}\]){1,200}\//;
/** A project's own assertion, such as `checkTotal(`. */
export const CHECKING_CALL = /(?<![\w.$])(?:assert|expect|check|verify|must)\w{0,60}[(!]/;

/** The first group of each match. */
export function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] ?? '');
}
