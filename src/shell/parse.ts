import { type Command, type ParsedScript, type Pipeline, parse } from 'unbash';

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
  // zsh's `>!` and `>>|` write even where noclobber is set. Bash would write to a file called `!`.
  const plain = text.replace(/(?<=>&?)!|(?<=>>|[&]>|>&)\|/g, ' ');
  return parse(plain.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
}

/** A command's words without their quotes. Variables and substitutions stay as they are written. */
export function wordsOf({ name, args }: Command): string[] {
  return [...(name ? [name] : []), ...args].map((word) => (word.type === 'Word' ? word.value : word.text));
}

export const isNegated = ({ prefixes }: Pipeline): boolean => prefixes.some(({ type }) => type === 'Negation');

/** The script's first syntax error with its position in `source`, or null. */
export function syntaxError(script: ParsedScript, source: string): string | null {
  const [error] = script.errors ?? [];
  if (!error) return null;
  const lines = source.replaceAll('\r\n', '\n').slice(0, error.pos).split('\n');
  return `${error.message} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** The agent's shell may be zsh. Its own syntax is put into bash's words, so that one walk serves both. */
const ZSH_REWRITES: [RegExp, string | ((...parts: string[]) => string)][] = [
  // A glob's qualifiers only narrow it, except `e` and `+`, which run code.
  [/(?<=[\w\]/*?.}"'])\((?:#q)?(?![^()]{0,40}(?:e\W|\+[a-z]))[\w./@=*%^,:[\]+-]{1,40}\)(?=[\s;|&)<>]|$)/g, ''],
  [/(?<=[\w/.\s-])\(([\w.*-]{1,80}(?:\|[\w.*-]{1,80}){1,20})\)/g, '@($1)'],
  [/(?<=\/)\(([\w.-]{1,80})\)/g, '$1'],
  [/(?<=\s)=\(/g, '<('],
  [/&\|/g, '&'],
  [
    /\bforeach (\w+) \(([^()]{0,500})\)([\s\S]{0,2000}?)\bend\b/g,
    (_, name, list, body) => `for ${name} in ${list}; do ${body.replace(/^\s*;/, '')}\ndone`,
  ],
  [/\bfor (\w+) \(([^()]{0,500})\) *;?/g, 'for $1 in $2; '],
  [/\bfor (\w+) in ([^;\n]{0,500});(?!\s*do\b) *(\{[^{}\n]{0,500}\}|[^;\n]{1,500})/g, 'for $1 in $2; do $3; done'],
  [/\bif (\[\[.{0,200}?\]\]) (\{[^{}]{0,2000}\})/g, 'if $1; then $2; fi'],
  [/(^|[;&|]\s{0,8})\(\) *\{/gm, '$1{'],
  [/(?<=(?:^|\s)\{ [^{}]{0,500}[^\s;&{}]) +\}/g, '; }'],
];

/** For text that is not valid bash. */
export function zshAsBash(text: string): string {
  return ZSH_REWRITES.reduce((result, [pattern, bash]) => result.replace(pattern, bash as string), text);
}
