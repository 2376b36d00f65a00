import { type ParsedScript, parse } from 'unbash';

export const MAX_COMMAND_CHARS = 2 * 1024 * 1024;

export function parseShell(text: string): ParsedScript {
  return parse(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
}

/** The script's first syntax error with its position in `source`, or null. */
export function syntaxError(script: ParsedScript, source: string): string | null {
  const [error] = script.errors ?? [];
  if (!error) return null;
  const lines = source.replaceAll('\r\n', '\n').slice(0, error.pos).split('\n');
  return `${error.message} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
