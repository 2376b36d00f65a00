import type { Span } from '../language.ts';
import { between, clauseAt, inside, seek, splitAt, statementAt } from './clauses.ts';
import { type Code, findAll, type Token, tokenIndex } from './code.ts';
import { lastOf } from './extents.ts';
import { firstFrom } from './positions.ts';

/** A function or method with a name. */
export interface Declared extends Span {
  name: string;
  parameters: string[];
  /** Without its docstring. */
  body: Token[];
}

const NOT_A_PARAMETER = /^(?:self|cls|this|mut|final|public|private|protected|readonly|async|function)$/;
/** How many functions back the one around an offset is looked for. */
const MAX_SIBLINGS = 50;

function bracedBody(code: Code, from: number): Token[] | null {
  const { tokens, language } = code;
  const isArrow = (at: number): boolean => tokens[at]?.text === '=' && tokens[at + 1]?.text === '>';
  // A brace after one of these opens a type.
  const opens = (at: number): boolean => tokens[at]?.text === '{' && !/^[:<|&]$/.test(tokens[at - 1]?.text ?? '');
  const isNextStatement = ({ kind, indent }: Token): boolean =>
    language.extent === 'call' && kind === 'word' && indent !== undefined;
  const end = seek(
    tokens,
    from,
    (token, at) => /^[;}]$/.test(token.text) || opens(at) || isArrow(at) || isNextStatement(token),
  );
  const first = isArrow(end) ? end + 2 : end;
  if (tokens[first]?.text === '{') return inside(tokens, first);
  return isArrow(end) ? statementAt(code, first) : null;
}

function readFunction(code: Code, at: number): Declared[] {
  const { tokens, language } = code;
  const { text: name, start } = tokens[at] as Token;
  const open = seek(tokens, at + 1, ({ text, indent }) => /^[(>]$/.test(text) || indent !== undefined);
  const list = tokens[open]?.text === '>' && tokens[open + 1]?.text === '(' ? open + 1 : open;
  const given = tokens[list]?.text === '(' ? inside(tokens, list) : between(tokens, at + 1, list);
  const parameters = splitAt(given, /^,$/).flatMap((part) => {
    const words = part.filter(({ kind, text }) => kind === 'word' && !NOT_A_PARAMETER.test(text));
    return words.at(language.typesFirst ? -1 : 0)?.text ?? [];
  });
  const from = tokens[list]?.text === '(' ? lastOf(tokens, list) + 1 : list - 1;
  const whole = language.extent === 'indent' ? clauseAt(code, at).body : bracedBody(code, from);
  if (!whole) return [];
  const hasDocstring = language.isDocstring && whole[0]?.text.startsWith('"') && whole[1]?.text !== '.';
  const end = (whole.at(-1) ?? tokens[from] ?? tokens[at])?.end ?? start;
  return [{ name, parameters, body: hasDocstring ? whole.slice(1) : whole, start, end }];
}

const functionsByFile = new WeakMap<Code, Declared[]>();

export function functionsOf(code: Code): Declared[] {
  const functions =
    functionsByFile.get(code) ??
    findAll(code.masked, code.language.declaration).flatMap(({ start }) => readFunction(code, tokenIndex(code, start)));
  functionsByFile.set(code, functions);
  return functions;
}

/** The innermost one. */
export function functionAround(code: Code, offset: number): Declared | undefined {
  const functions = functionsOf(code);
  const next = firstFrom(functions, ({ start }) => start > offset);
  return functions.slice(Math.max(0, next - MAX_SIBLINGS), next).findLast(({ end }) => end > offset);
}
