import type { Span } from '../language.ts';
import type { Token } from './code.ts';

/** A number, a string or a regular expression, as its program sees it. */
export interface Value extends Span {
  kind: 'number' | 'string' | 'pattern';
  text: string;
  /** The indexes of its first and last token, among those that it was read from. */
  first: number;
  last: number;
}

export const CONSTANT_WORD = /^(?:[Tt]rue|[Ff]alse|null|None|nil|undefined|NaN)$/;
const NOT_A_VARIABLE = /^(?:return|break|continue|pass|yield|new|await|as|const|let|var|end|[A-Z]\w*[a-z]\w*|[bru])$/;
const NUMBER_SUFFIX = /(?:[iuf](?:8|16|32|64|size)|[nLl]|(?<!^0x.*)[fFdD])$/;

function readNumber(tokens: Token[], first: number): Value {
  const { start } = tokens[first] as Token;
  const hasFraction = tokens[first + 1]?.text === '.' && /^\d/.test(tokens[first + 2]?.text ?? '');
  const last = hasFraction ? first + 2 : first;
  const digits = tokens.slice(first, last + 1).map(({ text }) => text);
  const written = digits.join('').replaceAll('_', '').replace(NUMBER_SUFFIX, '');
  const text = Number.isNaN(Number(written)) ? written : String(Number(written));
  return { kind: 'number', text, start, end: (tokens[last] as Token).end, first, last };
}

/** A number's sign is left out. */
export function valuesIn(tokens: Token[]): Value[] {
  const values: Value[] = [];
  for (const [index, { kind, text, start, end }] of tokens.entries()) {
    if (kind !== 'literal' || index <= (values.at(-1)?.last ?? -1)) continue;
    const place = { start, end, first: index, last: index };
    if (/^\d/.test(text)) values.push(readNumber(tokens, index));
    else if (text.startsWith('/')) values.push({ ...place, kind: 'pattern', text: text.slice(1, -1) });
    else
      values.push({
        ...place,
        kind: 'string',
        text: text.replace(/^(?:b?r#{0,8})?"(?:""|'')?|(?:""|'')?"#{0,8}$/g, ''),
      });
  }
  return values;
}

/** Whether code gives the same whatever its variables hold: it names none, except to set them or to call on them. */
export function isConstant(tokens: Token[]): boolean {
  const isFixed = ({ kind, text }: Token, index: number): boolean => {
    const [previous, next = '', afterNext] = [-1, 1, 2].map((step) => tokens[index + step]?.text);
    if (kind === 'literal') return !/[$#]\{/.test(text);
    if (kind === 'mark' || CONSTANT_WORD.test(text) || NOT_A_VARIABLE.test(text)) return true;
    if (next === '.') return /^[(=]$/.test(tokens[index + 3]?.text ?? '') && tokens[index + 4]?.text !== ')';
    const isCall = /^[(!]$/.test(next) && (afterNext !== ')' || previous === '.');
    return isCall || next === ':' || (next === '=' && afterNext !== '=') || (previous === ']' && next === '{');
  };
  return tokens.every(isFixed);
}
