// The agent's shell may be zsh. Its own syntax is put into bash's words, so that one walk serves both.

/** zsh's `>!` and `>>|` write even where noclobber is set. Bash would write to a file called `!`. */
export function withPlainRedirects(text: string): string {
  return text.replace(/(?<=>&?)!|(?<=>>|[&]>|>&)\|/g, ' ');
}

const REWRITES: [RegExp, string | ((...parts: string[]) => string)][] = [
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
  return REWRITES.reduce((result, [pattern, bash]) => result.replace(pattern, bash as string), text);
}
