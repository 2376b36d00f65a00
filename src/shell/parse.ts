import { type ParsedScript, parse } from 'unbash';
import { withPlainRedirects } from './zsh.ts';

const MAX_COMMAND_CHARS = 2 * 1024 * 1024;
const MAX_HERE_DOCUMENTS = 5000;
const MAX_OPEN_SUBSTITUTIONS = 200;

/** The limit that a text is past, or null. The parser slows down on deep nesting and open here-documents, so this is asked first. */
export function limitPassed(text: string): string | null {
  if (text.length > MAX_COMMAND_CHARS) return `${MAX_COMMAND_CHARS} characters`;
  if (text.split('<<', MAX_HERE_DOCUMENTS + 2).length > MAX_HERE_DOCUMENTS + 1)
    return `${MAX_HERE_DOCUMENTS} times "<<"`;
  let open = 0;
  for (const [token] of text.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    open = token.length === 2 ? open + 1 : Math.max(0, open - 1);
    if (open > MAX_OPEN_SUBSTITUTIONS) return `${MAX_OPEN_SUBSTITUTIONS} open substitutions`;
  }
  return null;
}

export function parseShell(text: string): ParsedScript {
  return parse(
    withPlainRedirects(text)
      .replace(/^\uFEFF/, '')
      .replaceAll('\r\n', '\n'),
  );
}

/** The script's first syntax error with its position in `source`, or null. */
export function syntaxError(script: ParsedScript, source: string): string | null {
  const [error] = script.errors ?? [];
  if (!error) return null;
  const lines = source.replaceAll('\r\n', '\n').slice(0, error.pos).split('\n');
  return `${error.message} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}
