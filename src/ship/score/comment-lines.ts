import { type Language, languageOf } from '../../languages/languages.ts';

type Syntax = Pick<Language, 'comment' | 'string'>;

const QUOTED = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;
const OTHER_LANGUAGES: [RegExp, Syntax][] = [
  [
    /\.(?:c|cc|cpp|cxx|h|hpp|cs|kts?|scala|groovy|gradle|swift|dart|php|proto|css|scss|less|jsonc|vue|svelte|astro)$/,
    { comment: /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/, string: QUOTED },
  ],
  [/\.(?:sh|bash|zsh|pyi|exs?|pl|r|ya?ml|toml|tf|cmake|mk)$|(?:Make|Docker)file$/, { comment: /#.*/, string: QUOTED }],
  [/\.(?:sql|lua|hs)$/, { comment: /--.*/, string: QUOTED }],
];
/** What tools obey is code, though it is written as a comment. */
const DIRECTIVE = /^(?:#!|\/\/go:|\/\/\/ ?<reference)/;

/** Python's docstrings are strings that stand alone at the top of a file, class or function. */
function isDocstring(file: string, text: string, { 0: found, index }: RegExpExecArray): boolean {
  if (!file.endsWith('.py') || !/^(?:"{3}|'{3})/.test(found)) return false;
  const before = text
    .slice(Math.max(0, index - 500), index)
    .replace(/#.*/g, '')
    .trimEnd();
  return before === '' || /(?:\)|\w|\]):$/.test(before);
}

/** The text without the lines that hold only a comment. In an unknown language it stays whole. */
export function withoutCommentLines(file: string, text: string): string {
  const syntax = languageOf(file) ?? OTHER_LANGUAGES.find(([name]) => name.test(file))?.[1];
  if (!syntax) return text;
  const scanner = new RegExp(`(?<comment>${syntax.comment.source})|${syntax.string.source}`, 'g');
  const restOfLine = /[ \t\r]*(?:\n|$)/y;
  let [kept, offset] = ['', 0];
  for (const match of text.matchAll(scanner)) {
    if (match.groups?.comment ? DIRECTIVE.test(match[0]) : !isDocstring(file, text, match)) continue;
    let start = match.index;
    while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
    restOfLine.lastIndex = match.index + match[0].length;
    if ((start > 0 && text[start - 1] !== '\n') || !restOfLine.test(text)) continue;
    kept += text.slice(offset, start);
    offset = restOfLine.lastIndex;
  }
  return kept + text.slice(offset);
}
