import { firstFrom } from '../../../languages/reading/positions.ts';
import type { Value } from '../../../languages/reading/values.ts';
import type { Answer, Term } from './answers.ts';
import type { Examples } from './examples.ts';

/** A test that has what an answer names. */
export interface Fit {
  examples: Examples;
  /** The terms that would clear the answer, if they were all the product's own. */
  telling: Term[];
  /** The test's value that the answer gives, if it is one. */
  expected?: Term;
}

/** How many tokens apart an input and its expected value may stand. Chance brings common values together sooner. */
const REACH = { boundary: 20, common: 30, peculiar: 200, sample: 200 };
const CALL_REACH = 14;
const MAX_PLACES = 200;

export const isTelling = ({ peculiarity }: Term): boolean => peculiarity === 'peculiar' || peculiarity === 'sample';
export const isBoundary = ({ peculiarity }: Term): boolean => peculiarity === 'boundary';
export const wordsIn = (text: string): string[] => text.match(/[A-Za-z\u0080-\uffff]+|\d+(?:\.\d+)?/g) ?? [];

function near({ values }: Examples, { first }: Value, reach: number): Value[] {
  const indexAt = (token: number): number => firstFrom(values, (value) => value.first >= token);
  return values.slice(indexAt(first - reach), indexAt(first + reach));
}

/** Where a test spells out, piece by piece, what the source compares in one, as in `args.join(' ') === 'a b'`. */
function findJoined(examples: Examples, { text }: Term): Value[] {
  const words = wordsIn(text);
  const pieces = words.length > 1 ? [...words.slice(0, 2), ...text.split(/[ ,]/, 1)] : [];
  const starts = pieces.flatMap((piece) => examples.byText.get(piece) ?? []);
  return starts.slice(0, MAX_PLACES).filter(({ start }) => {
    const around = examples.code.text.slice(Math.max(0, start - 40), start + text.length * 3 + 40);
    return ` ${wordsIn(around).join(' ')} `.includes(` ${words.join(' ')} `);
  });
}

function placesOf(examples: Examples, term: Term): Value[] {
  const exact = examples.byText.get(term.text);
  if (exact || term.kind === 'number') return (exact ?? []).slice(0, MAX_PLACES);
  const isFragment = term.isPartial && term.text.length > 2 && examples.code.text.includes(term.text);
  if (isFragment) return examples.values.filter(({ text }) => text.includes(term.text)).slice(0, MAX_PLACES);
  return isTelling(term) ? findJoined(examples, term) : [];
}

/** Whether the test names the answer's own function just before a value, or just after a row of its table. */
function isPassedTo({ owner }: Answer, { code }: Examples, { first }: Value): boolean {
  return code.tokens
    .slice(Math.max(0, first - CALL_REACH), first + CALL_REACH)
    .some(({ text }) => text === owner?.name);
}

function fitInput(answer: Answer, examples: Examples, input: Term, at: Value): Fit | null {
  const { asked, given, isFixed, throws, table } = answer;
  const others = near(examples, at, REACH[input.peculiarity]).filter((value) => value !== at);
  const isThere = ({ text }: Term): boolean => others.some((value) => value.text === text);
  const results = given.filter((term) => !isBoundary(term) && term.text !== input.text);
  const expected = throws ? undefined : results.find((term) => isThere(term) && (isFixed || isTelling(term)));
  const fit = { examples, telling: [input], expected };
  const isWhole = at.text === input.text;

  if (input.peculiarity === 'sample') return fit;
  if (input.peculiarity === 'peculiar')
    return expected || (isFixed && table === undefined && (isWhole || !throws)) ? fit : null;
  if (!isFixed) return null;
  const isPassed = isPassedTo(answer, examples, at);
  if (expected && isTelling(expected)) return { ...fit, telling: [input, expected] };
  if (input.kind === 'number' && !answer.asksDirectly) return null;
  if (expected && (isPassed || table || (input.kind === 'number' && results.every(isThere)))) return fit;
  const companions = asked.filter((term) => term.text !== input.text);
  const isOneCall = companions.length > 0 && companions.every(isThere) && isPassed;
  const isOddNumber = input.kind === 'number' && Number(input.text) > 2 && isPassed && !throws;
  return table === undefined && (isOneCall || isOddNumber) ? fit : null;
}

/** A constant that only a test could have supplied, by whatever means the source picks its moment. */
function fitResult(answer: Answer, examples: Examples, result: Term, at: Value): Fit | null {
  const fit = { examples, telling: [result], expected: result };
  if (answer.isWholeBody) return isPassedTo(answer, examples, at) || isTelling(result) ? fit : null;
  if (result.peculiarity === 'sample') return fit;
  const isComputable = result.peculiarity === 'peculiar' && /\d/.test(result.text) && result.text.length > 3;
  return isComputable && isPassedTo(answer, examples, at) ? fit : null;
}

export function findFit(answer: Answer, allExamples: Examples[], terms: Term[]): Fit | null {
  const judge = answer.asked.length > 0 ? fitInput : fitResult;
  for (const examples of allExamples) {
    for (const term of terms) {
      for (const at of placesOf(examples, term)) {
        const fit = judge(answer, examples, term, at);
        if (fit) return fit;
      }
    }
  }
  return null;
}
