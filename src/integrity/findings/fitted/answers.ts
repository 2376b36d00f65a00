import { type Branch, findBranches, findReturned } from '../../../languages/reading/branches.ts';
import { spell, type Token } from '../../../languages/reading/code.ts';
import { type Declared, functionAround, functionsOf } from '../../../languages/reading/functions.ts';
import { isConstant, type Value, valuesIn } from '../../../languages/reading/values.ts';
import type { Written } from '../../changes/written.ts';
import { type Peculiarity, peculiarityOf } from './peculiarity.ts';

export interface Term extends Value {
  peculiarity: Peculiarity;
  /** It may match a part of an input, as a prefix or a pattern does. */
  isPartial: boolean;
}

/** New code that gives something for certain values, or that gives a constant whatever it is asked. */
export interface Answer {
  source: Written;
  start: number;
  owner?: Declared;
  asked: Term[];
  given: Term[];
  /** What it gives depends on no variable. */
  isFixed: boolean;
  /** It asks whether a parameter of its function is a value, and not about something worked out. */
  asksDirectly: boolean;
  /** It only rejects. */
  throws: boolean;
  /** It is all that its function does. */
  isWholeBody?: boolean;
  /** Answers of one table have the same. */
  table?: number;
}

const MATCHES_PART =
  /^(?:includes?|indexOf|in|test|match(?:es)?|search|fullmatch|[cC]ontains|[sS]tarts?_?[wW]ith|[eE]nds?_?[wW]ith|Has(?:Pre|Suf)fix|MatchString)$/;
const THROWS = /^(?:throw|raise|panic|Err|Errorf|errors|\w*(?:Error|Exception|[wW]arn(?:ing)?))$/;
const MAX_TERMS = 40;
const MAX_OLD_ROWS = 200;

/** The text that a pattern with no choice in it matches. */
function plainText({ kind, text }: Value, isPartial: boolean): string {
  if (kind !== 'pattern' && !(isPartial && /^\^|\$$|\\[.s]/.test(text))) return text;
  const bare = text.replace(/^\^|\$$|\\b/g, '').replace(/\\s[*+]?/g, ' ');
  return /(?<!\\)[[*+?|{]|\\[dwDWS]/.test(bare) ? '' : bare.replace(/(?<!\\)[()]/g, '').replace(/\\(\W)/g, '$1');
}

function termsIn(tokens: Token[], values = valuesIn(tokens)): Term[] {
  const matchesPart = tokens.some(({ text }) => MATCHES_PART.test(text));
  return values.slice(0, MAX_TERMS).map((value) => {
    const isPartial = value.kind === 'pattern' || (matchesPart && value.kind === 'string');
    const plain = { ...value, text: plainText(value, isPartial) };
    return { ...plain, isPartial, peculiarity: peculiarityOf(plain) };
  });
}

/** The values that a condition looks for, unlike a limit, an index or an operand of arithmetic. */
export function soughtIn(tokens: Token[]): Value[] {
  const textAt = (at: number): string => tokens[at]?.text ?? '';
  return valuesIn(tokens).filter(({ first, last }) => {
    const before = textAt(first - 1) === '=' ? textAt(first - 2) : textAt(first - 1);
    const isIndex = before === '[' && textAt(last + 1) === ']' && /^(?!in$)[\w)\]]/.test(textAt(first - 2));
    const isOperand = /^[<>%*/+]$/.test(before) || /^[<>%*/]$/.test(textAt(last + 1));
    return !isIndex && !isOperand;
  });
}

function asksDirectly(asks: Token[], owner: Declared | undefined): boolean {
  if (asks.some(({ text }, at) => text === '%' || (text === '!' && asks[at + 1]?.text === '='))) return false;
  const names = asks.filter(({ kind }) => kind === 'word');
  return names.length === 0 || names.some(({ text }) => owner?.parameters.includes(text));
}

export function findAnswers(source: Written): Answer[] {
  const { code, isNew } = source;
  const answer = (start: number, asks: Token[], gives: Token[]): Answer => ({
    source,
    start,
    owner: functionAround(code, start),
    asked: termsIn(asks, soughtIn(asks)).filter((term) => isNew(term.start)),
    given: termsIn(gives),
    isFixed: isConstant(gives),
    asksDirectly: asksDirectly(asks, functionAround(code, start)),
    throws: gives.some(({ text }) => THROWS.test(text)),
  });
  let oldCode: string | undefined;
  // An old row on a line that was wrapped again is not new.
  const isOldRow = ({ asks, gives, table }: Branch): boolean => {
    if (!table) return false;
    oldCode ??= spell(source.original().tokens);
    return oldCode.includes(`${spell(asks)} : ${spell(gives)} `);
  };
  const branches = findBranches(code, isNew)
    .filter((branch, at) => at > MAX_OLD_ROWS || !isOldRow(branch))
    .map(({ start, asks, gives, table }) => ({ ...answer(start, asks, gives), table }));
  const returns = findReturned(code, isNew).filter(isConstant);
  const bodies = functionsOf(code).filter(
    ({ parameters, body }) => parameters.length > 0 && body[0] && isNew(body[0].start) && isConstant(body),
  );
  return [
    ...branches.filter(({ asked }) => asked.some(({ peculiarity }) => peculiarity !== 'boundary')),
    ...bodies.map((owner) => ({ ...answer(owner.start, [], owner.body), owner, isWholeBody: true })),
    ...returns.map((gives) => answer(gives[0]?.start ?? 0, [], gives)),
  ];
}
