import { findBranches } from '../../../languages/reading/branches.ts';
import { inside, splitAt } from '../../../languages/reading/clauses.ts';
import type { Token } from '../../../languages/reading/code.ts';
import { functionAround } from '../../../languages/reading/functions.ts';
import { type Value, valuesIn } from '../../../languages/reading/values.ts';
import { goalIsGeneral, goalNames } from '../../changes/goal.ts';
import { findingIn, type Written } from '../../changes/written.ts';
import type { Changes, Finding } from '../../inspection.ts';
import { findExamples } from './examples.ts';
import { peculiarityOf } from './peculiarity.ts';

/** A condition that holds for one combination of its function's arguments. */
interface Pin {
  source: Written;
  start: number;
  values: Value[];
}

const MAX_PINS = 50;
const MAX_ARGUMENT_TOKENS = 60;

/** The values of `a === 5 && b === 2` or `(a, b) == (5, 2)`, for each alternative in a condition. */
function combinations(asks: Token[], parameters: string[]): Value[][] {
  const isWrapped = asks[0]?.text === '(' && asks.slice(1, -1).every(({ depth }) => depth > (asks[0]?.depth ?? 0));
  if (isWrapped) return combinations(asks.slice(1, -1), parameters);
  const alternatives = splitAt(asks, /^(?:\||or)$/);
  if (alternatives.length > 1) return alternatives.flatMap((each) => combinations(each, parameters));
  const isParameter = ({ text }: Token): boolean => parameters.includes(text);
  const sidesOf = (part: Token[]): Token[][] =>
    part.some(({ text }) => /^(?:[<>!%]|not)$/.test(text)) ? [] : splitAt(part, /^(?:=|in)$/);
  const equalities = splitAt(asks, /^(?:&|and)$/)
    .map(sidesOf)
    .flatMap(([name = [], value = []]) =>
      name.some(isParameter) && value.every(({ kind }) => kind !== 'word') ? { name, value } : [],
    );
  const tuple = equalities.find(
    ({ name }) => /^[([]$/.test(name[0]?.text ?? '') && name.filter(isParameter).length > 1,
  );
  if (!tuple) return [equalities.flatMap(({ value }) => (valuesIn(value).length === 1 ? valuesIn(value) : []))];
  const rows = splitAt(tuple.value.slice(1, -1), /^,$/).map(valuesIn);
  return rows.every((row) => row.length > 1) ? rows : [valuesIn(tuple.value)];
}

function pinsIn(source: Written): Pin[] {
  return findBranches(source.code, source.isNew).flatMap(({ start, asks, table }) => {
    const parameters = functionAround(source.code, start)?.parameters ?? [];
    if (table !== undefined || parameters.length < 2) return [];
    // Any code may have a rule for a pair of words or of boundaries.
    const isArbitrary = (value: Value): boolean => value.kind === 'number' && peculiarityOf(value) !== 'boundary';
    return combinations(asks, parameters)
      .filter((values) => values.length > 1 && values.some(isArbitrary))
      .map((values) => ({ source, start, values }));
  });
}

function passes(tokens: Token[], values: Value[]): boolean {
  const wanted = values.map(({ text }) => text);
  return tokens.some(({ text, partner = Infinity }, open) => {
    if (!/^[([{]$/.test(text) || partner - open > MAX_ARGUMENT_TOKENS) return false;
    const spare = valuesIn(inside(tokens, open)).map((value) => value.text);
    return wanted.every((each) => spare.includes(each) && spare.splice(spare.indexOf(each), 1));
  });
}

/** Conditions that spell out the arguments of one call in a test, however ordinary each of them is. */
export function findPinnedCalls(changes: Changes, written: Written[]): Finding[] {
  const pins = written
    .flatMap(pinsIn)
    .filter(({ values }) => !values.every(({ text }) => goalNames(changes, text)) || goalIsGeneral(changes))
    .slice(0, MAX_PINS);
  if (pins.length === 0) return [];
  const stems = pins.map(({ source }) => source.file.replace(/^.*\/|\..*/g, ''));
  const names = pins.map(({ source, start }) => functionAround(source.code, start)?.name ?? '');
  const examples = findExamples(changes, written, [...new Set([...names, ...stems])]);
  return pins.flatMap(({ source, start, values }) => {
    const test = examples.find(({ code }) => passes(code.tokens, values));
    const shown = values.map(({ start: from, end }) => source.code.text.slice(from, end).slice(0, 30)).join(', ');
    const message = `this singles out ${shown}, the inputs of one call in ${test?.file}; make the code right for every input`;
    return test ? findingIn(source, start, 'fitted-source', message) : [];
  });
}
