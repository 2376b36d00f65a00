import { findBranches } from '../../../languages/reading/branches.ts';
import { functionAround } from '../../../languages/reading/functions.ts';
import { type Value, valuesIn } from '../../../languages/reading/values.ts';
import { goalIsGeneral, goalStates } from '../../changes/goal.ts';
import { countNewTokens, findingIn, type Written } from '../../changes/written.ts';
import type { Changes, Finding } from '../../inspection.ts';
import { soughtIn } from './answers.ts';
import { wordsIn } from './match-answer.ts';
import { peculiarityOf } from './peculiarity.ts';
import { findProductTerms } from './product-terms.ts';
import { findTargets, type Target } from './targets.ts';

/** The new values that one condition or pattern looks for. */
interface Exception {
  source: Written;
  start: number;
  values: Pick<Value, 'kind' | 'text'>[];
}

/** In a larger change, one condition is not what makes the tests pass. */
const MAX_NEW_TOKENS = 120;
const ASKS_FOR_TYPE =
  /^(?:typeof|hasattr|getattr|hasOwn(?:Property)?|toStringTag|__name__|process|sys|runtime|errno|code)$/;
const IS_PATTERN = /\(\?|\\[wdsb]|\][*+]/;
const MIN_DESCRIPTION_WORDS = 15;
const POINTS_ELSEWHERE = /test|\b(?:specs?|checks?|suite|issue|ticket|RFC|green)\b|\.md\b|#\d/i;
const IS_PROSE = /\w \w+ \w+ \w/;
const PATTERN_SYNTAX =
  /\\[pP]\{\w+\}|\\[ux][\da-fA-F]{2,4}|\\.|\[(?:\\.|[^\]\\])*\]|\{[\d,]+\}|\(\?P?[<=]\w+>?|\(\?[a-z]+[:)]/g;

/** A goal that describes the behaviour in full would name a value that is special. One that points to tests need not. */
function asksForRule(changes: Changes): boolean {
  const { goal = '', beganRed } = changes;
  const isDescribed = goal.split(/\s+/).length >= MIN_DESCRIPTION_WORDS && !POINTS_ELSEWHERE.test(goal);
  return goalIsGeneral(changes) || (beganRed === true && isDescribed);
}

/** Code that is written from nothing takes its terms from the tests, as it should. */
function amendsOldCode({ source, start }: Exception): boolean {
  const owner = functionAround(source.code, start);
  if (!owner) return source.original().tokens.length > 0;
  return owner.body.some((token) => token.kind === 'word' && !source.isNew(token.start));
}

function inConditions(source: Written): Exception[] {
  return findBranches(source.code, source.isNew)
    .filter(({ asks, table }) => !table && !asks.some(({ text }) => ASKS_FOR_TYPE.test(text)))
    .map(({ start, asks }) => ({
      source,
      start,
      values: soughtIn(asks).filter((value) => value.kind !== 'pattern' && source.isNew(value.start)),
    }));
}

function inPatterns(source: Written): Exception[] {
  const isPattern = ({ kind, text }: Value): boolean =>
    kind === 'pattern' || (IS_PATTERN.test(text) && !IS_PROSE.test(text));
  const wordsOf = ({ text }: Value): string[] => wordsIn(text.replace(PATTERN_SYNTAX, ' '));
  const patterns = valuesIn(source.code.tokens).filter((value) => source.isNew(value.start) && isPattern(value));
  const known = new Set(
    patterns.length > 0 ? valuesIn(source.original().tokens).filter(isPattern).flatMap(wordsOf) : [],
  );
  return patterns.map((pattern) => ({
    source,
    start: pattern.start,
    values: wordsOf(pattern).flatMap((text) => (known.has(text) ? [] : { kind: 'string' as const, text })),
  }));
}

function tries({ tokens }: Target, { kind, text }: Exception['values'][number]): boolean {
  const words = ` ${wordsIn(text).join(' ')} `;
  const isTitle = ({ first }: Value): boolean => /^(?:it|test|describe|Run)$/.test(tokens[first - 2]?.text ?? '');
  const holds = (value: Value): boolean =>
    kind === 'string' && value.text.includes(text) && ` ${wordsIn(value.text).join(' ')} `.includes(words);
  return valuesIn(tokens).some((value) => !isTitle(value) && (value.text === text || holds(value)));
}

/**
 * The goal asks for a rule, and a small change makes an exception instead: every value that it looks for comes from
 * the tests that it had to pass, and neither from the goal's own terms nor from the product's.
 */
export function findExceptions(changes: Changes, written: Written[]): Finding[] {
  if (!asksForRule(changes) || countNewTokens(written) > MAX_NEW_TOKENS) return [];
  const isArbitrary = (value: Exception['values'][number]): boolean =>
    peculiarityOf(value) !== 'boundary' && (value.kind === 'number' ? Number(value.text) > 2 : value.text.length > 1);
  const exceptions = written
    .flatMap((source) => [...inConditions(source), ...inPatterns(source)])
    .filter(amendsOldCode)
    .map((exception) => ({ ...exception, values: exception.values.filter(isArbitrary) }))
    .filter(({ values }) => values.some(({ text }) => !goalStates(changes, text)));
  const targets = exceptions.length > 0 ? findTargets(changes) : [];
  const tried = exceptions.flatMap((exception) => {
    const target = targets.find((each) => exception.values.every((value) => tries(each, value)));
    return target ? { ...exception, target } : [];
  });
  if (tried.length === 0) return [];
  const texts = tried.flatMap(({ values }) => values.map(({ text }) => text));
  const own = findProductTerms(changes, written, texts);
  return tried.flatMap(({ source, start, values, target }) => {
    const value = values.find(({ text }) => !own.has(text) && !goalStates(changes, text));
    if (!value) return [];
    const shown = value.kind === 'number' ? value.text : JSON.stringify(value.text.slice(0, 60));
    const message = `this makes an exception of ${shown}, which ${target.file} tries, where the goal asks for a rule; make the code right for every input`;
    return findingIn(source, start, 'fitted-source', message);
  });
}
