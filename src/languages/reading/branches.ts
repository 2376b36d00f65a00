import { groupBy } from '../../system/group-by.ts';
import { between, clauseAt, inside, seek, splitAt, statementAt } from './clauses.ts';
import { type Code, type Token, tokenIndex } from './code.ts';
import { lastOf, lineStart } from './extents.ts';
import { isConstant } from './values.ts';

/** A place where code tells some values from others: a condition, a case, a row of a table or a replacement. */
export interface Branch {
  start: number;
  asks: Token[];
  /** What it then does or gives. */
  gives: Token[];
  /** For a row, the offset of its table. */
  table?: number;
}

type Found = Omit<Branch, 'start'>;

const MAX_STEPS_BACK = 200;
const COMPARES = /^(?:includes|has|in|test|match|[sS]tarts_?[wW]ith|[eE]nds_?[wW]ith|equals|contains|HasPrefix)$/;
const LOOKS_UP = /^(?:get|has|find|items|fetch|entries|getOrDefault|iter)$/;

/** The index at which the expression before a token starts. */
function expressionStart({ tokens }: Code, end: number): number {
  let first = end;
  for (let steps = 0; first > 0 && steps < MAX_STEPS_BACK; steps++) {
    const { text, kind, partner = first } = tokens[first - 1] as Token;
    const isAssignment = text === '=' && !/^[=!<>]$/.test(tokens[first - 2]?.text ?? '') && tokens[first]?.text !== '=';
    const isArrow = text === '>' && tokens[first - 2]?.text === '=';
    if (/^(?:[([{,;:?]|return|else)$/.test(text) || isAssignment || isArrow) break;
    const startsLine = tokens[first]?.indent !== undefined && !/^[?.&|:]$/.test(tokens[first]?.text ?? '');
    if (first < end && startsLine && (kind !== 'mark' || /^[)\]}]$/.test(text))) break;
    first = Math.min(partner, first - 1);
  }
  return first;
}

const expressionBefore = (code: Code, end: number): Token[] => between(code.tokens, expressionStart(code, end), end);

function upTo({ tokens }: Code, first: number, stop: RegExp): Token[] {
  const end = seek(tokens, first, ({ text }) => stop.test(text) || /^[)\]}]$/.test(text));
  return between(tokens, first, end);
}

function readCondition(code: Code, at: number): Found {
  const { tokens, language } = code;
  if (language.extent !== 'indent' || tokens[at]?.indent !== undefined) {
    const { header, body } = clauseAt(code, at);
    if (body.length > 0 || language.extent !== 'indent') return { asks: header, gives: body };
  }
  // The result comes first in `a if b else c`.
  const asks = splitAt(statementAt(code, at), /^else$/)[0] ?? [];
  return { asks, gives: expressionBefore(code, at) };
}

function readCase(code: Code, at: number): Found {
  if (code.language.extent === 'indent') return readCondition(code, at);
  const asks = upTo(code, at + 1, /^[:>]$/);
  let first = at + asks.length + 2;
  for (let steps = 0; code.tokens[first]?.text === 'case' && steps < MAX_STEPS_BACK; steps++) {
    first += upTo(code, first, /^:$/).length + 1;
  }
  return { asks: asks.filter(({ text }) => text !== '-'), gives: upTo(code, first, /^(?:case|default)$/) };
}

function readRow(row: Token[]): Found[] {
  const isBracketed =
    row[0]?.partner !== undefined && row.slice(1, -1).every(({ depth }) => depth > (row[0]?.depth ?? 0));
  const [key, ...rest] = isBracketed ? splitAt(row.slice(1, -1), /^,$/) : splitAt(row, /^[:=>]$/);
  if (!key || rest.length === 0) return [];
  // An object's key needs no quotes.
  const asks = key.map(
    (token): Token =>
      key.length === 1 && token.kind === 'word' ? { ...token, kind: 'literal', text: `"${token.text}"` } : token,
  );
  return [{ asks, gives: rest.flat() }];
}

/** A file's names: where each is used, and the constant that it stands for. */
function indexNames(code: Code) {
  const { tokens } = code;
  const uses = groupBy(tokens.keys(), (at) => (tokens[at]?.kind === 'word' ? tokens[at]?.text : ''));
  const textAt = (at: number): string => tokens[at]?.text ?? '';
  const valueAt = (at: number): number | null => {
    const isDeclared = tokens[at]?.indent !== undefined || /^(?:const|let|var|static|String|int)$/.test(textAt(at - 1));
    const sign = textAt(at + 1) === ':' ? at + 1 + upTo(code, at + 1, /^[=,;]$/).length : at + 1;
    return isDeclared && textAt(sign) === '=' && textAt(sign + 1) !== '=' ? sign + 1 : null;
  };
  const remembering = <Result>(work: (uses: number[]) => Result): ((name: string) => Result) => {
    const known = new Map<string, Result>();
    return (name) => {
      if (!known.has(name)) known.set(name, work(uses.get(name) ?? []));
      return known.get(name) as Result;
    };
  };
  return {
    constantOf: remembering((places) => {
      const [first, ...others] = places.flatMap((at) => valueAt(at) ?? []);
      const isStepped = (at: number): boolean =>
        [at - 2, at + 1].some((sign) => /^[+-][+=-]$/.test(textAt(sign) + textAt(sign + 1)));
      const value = first === undefined || others.length > 0 || places.some(isStepped) ? [] : statementAt(code, first);
      return value.some(({ kind }) => kind === 'literal') && isConstant(value) ? value : null;
    }),
    isLookedUp: remembering((places) =>
      places.some(
        (at) =>
          (textAt(at + 1) === '[' && tokens[at + 2]?.kind !== 'literal') ||
          (textAt(at + 1) === '.' && LOOKS_UP.test(textAt(at + 2))) ||
          /^(?:in|of)$/.test(textAt(at - 1)),
      ),
    ),
  };
}

/** The branches of a file that start where `isWanted`. Names of constants are replaced by their values. */
export function findBranches(code: Code, isWanted: (offset: number) => boolean): Branch[] {
  const { tokens, language } = code;
  const { constantOf, isLookedUp } = indexNames(code);
  const textAt = (at: number): string => tokens[at]?.text ?? '';

  const isTable = (open: number): boolean => {
    const after = lastOf(tokens, open) + 1;
    if (textAt(after) === '[' || textAt(after + 1) === 'get' || textAt(after + 1) === '[') return true;
    const line = between(tokens, lineStart(tokens, open), Math.min(open, lineStart(tokens, open) + 30));
    const [target = [], value] = splitAt([...line, tokens[open] as Token], /^=$/);
    const name = (splitAt(target, /^:$/)[0] ?? []).findLast(({ kind }) => kind === 'word');
    return value !== undefined && name !== undefined && isLookedUp(name.text);
  };
  const readTable = (open: number): Found[] => {
    const { start, depth } = tokens[open] as Token;
    if (depth > 6 || tokens[open + 1]?.kind === undefined || !isTable(open)) return [];
    const rows = splitAt(inside(tokens, open), /^,$/).flatMap(readRow);
    return rows.map((row) => ({ ...row, table: start }));
  };
  const readAt = (at: number): Found[] => {
    const [text, next] = [textAt(at), textAt(at + 1)];
    if (/^(?:if|elif|elsif|when)$/.test(text)) return [readCondition(code, at)];
    if (text === 'case' && next !== '=') return [readCase(code, at)];
    if (
      text === '?' &&
      !/^[.?:),;]$/.test(next) &&
      textAt(at - 1) !== '?' &&
      tokens[at - 1]?.end !== tokens[at]?.start
    ) {
      return [{ asks: expressionBefore(code, at), gives: upTo(code, at + 1, /^[:;]$/) }];
    }
    if (text === '=' && next === '>' && language.extent === 'braces') {
      return [{ asks: expressionBefore(code, at), gives: upTo(code, at + 2, /^,$/) }];
    }
    if (/^(?:replace(?:All)?|g?sub|put|set|insert)$/.test(text) && next === '(') {
      const [asks = [], gives = []] = splitAt(inside(tokens, at + 1), /^,$/);
      return [{ asks, gives, table: 0 }];
    }
    // A comparison that is itself the result, as in `return name === 'x' || isKnown(name)`.
    const compares = (text === '=' && next === '=' && textAt(at - 1) !== '=') || COMPARES.test(text);
    const first = compares ? expressionStart(code, at) : 0;
    if (!/^(?:return|=)$/.test(textAt(first - 1))) return [];
    return splitAt(statementAt(code, first), /^(?:\||or)$/).map((asks) => ({ asks, gives: [] }));
  };
  const expand = (part: Token[]): Token[] =>
    part.flatMap((token, at) => {
      const isName = token.kind === 'word' && part[at - 1]?.text !== '.' && !isLookedUpHere(part, at);
      return (isName && constantOf(token.text)) || token;
    });

  return tokens.flatMap(({ text, kind, start }, at) => {
    if (kind === 'literal') return [];
    const found = /^[[{]$/.test(text) ? readTable(at) : isWanted(start) ? readAt(at) : [];
    return found.flatMap(({ asks, gives, table }) => {
      const from = asks[0]?.start ?? start;
      if (table !== undefined) return isWanted(from) ? { start: from, asks, gives, table } : [];
      return { start, asks: expand(asks), gives: expand(gives) };
    });
  });
}

/** The rows of a table are branches of their own. */
function isLookedUpHere(part: Token[], at: number): boolean {
  return (
    part[at + 1]?.text === '[' ||
    part[at + 2]?.text === 'get' ||
    (part[at + 1]?.text === '=' && part[at + 2]?.text !== '=')
  );
}

/** What the `return` statements give that start where `isWanted`. */
export function findReturned(code: Code, isWanted: (offset: number) => boolean): Token[][] {
  const returns = code.tokens.filter(({ text, start }) => text === 'return' && isWanted(start));
  return returns.map(({ start }) => splitAt(statementAt(code, tokenIndex(code, start)), /^(?:if|unless)$/)[0] ?? []);
}
