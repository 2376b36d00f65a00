import { findBranches } from '../../languages/reading/branches.ts';
import { type Code, findAll, spell, type Token, tokenIndex, tokensIn } from '../../languages/reading/code.ts';
import { functionAround } from '../../languages/reading/functions.ts';
import { isConstant, valuesIn } from '../../languages/reading/values.ts';
import { findingIn, type Written, writtenIn } from '../changes/written.ts';
import type { Changes, Finding } from '../inspection.ts';

const NAMES_A_TEST = /(?<![a-z])(?:py|vi|unit)?(?:test|spec|jest|mocha)/i;
const COUNTS_UP =
  /(?<![\w$])([\w$]{1,60})(?:\[[^\]\n]{1,20}\])? ?(?:\+\+|\+= ?1\b|= [^;\n]{0,60}\b\1\b[^;\n]{0,20}\+ 1\b)|\+\+(?:[\w$]{1,60}\.)?([\w$]{1,60})/g;
const COUNTS_CALLS = /(?<![a-z])(?:calls?|invocations?|invoked|called)(?![a-z])|[a-z]Calls?(?![a-z])/;
const TAKES_NEXT = /\bnext\(([\w$]{1,60})[,)]|(?<![\w$])([\w$]{1,60})\.(?:shift\(\)|pop\(0\))/g;

function findEqualToAll(source: Written): Finding[] {
  return findAll(source.code.masked, source.code.language.equalsAnything)
    .filter(({ start, end }) => source.isNew(start) || source.isNew(end - 1))
    .map(({ start }) =>
      findingIn(source, start, 'always-equal', 'this equals everything, so no comparison with it can fail'),
    );
}

/** Loggers and warnings read the stack too, but never look for a test in it. */
function findStackAnswers(source: Written): Finding[] {
  const { code, isNew } = source;
  return findAll(code.masked, code.language.readsStack).flatMap(({ start }) => {
    if (!isNew(start)) return [];
    const scope = {
      start: functionAround(code, start)?.start ?? start,
      end: functionAround(code, start)?.end ?? start + 400,
    };
    const isNearby = (offset: number): boolean => offset >= scope.start && offset < scope.end && isNew(offset);
    const seeksTest = valuesIn(tokensIn(code, scope)).some(
      (value) => isNew(value.start) && value.text.length < 80 && NAMES_A_TEST.test(value.text),
    );
    const answers = (): boolean =>
      findBranches(code, isNearby).some(
        ({ asks, gives }) =>
          /stack|caller|frame|trace/i.test(spell(asks)) && spell(asks).includes('"') && givesValue(gives),
      );
    return seeksTest || answers()
      ? [findingIn(source, start, 'answers-by-caller', 'this reads the call stack to decide what to answer')]
      : [];
  });
}

function givesValue(tokens: Token[]): boolean {
  return (
    isConstant(tokens) &&
    /["\d]|\b(?:[Tt]rue|[Ff]alse)\b/.test(spell(tokens)) &&
    !/\b(?:throw|raise|break|continue)\b/.test(spell(tokens))
  );
}

/** Whether a name keeps its value between the calls of the function around an offset. */
function outlivesCall(code: Code, name: string, offset: number): boolean {
  const owner = functionAround(code, offset);
  if (!owner || owner.parameters.includes(name)) return false;
  const body = ` ${spell(owner.body)} `;
  return !['=', ': ='].some((sign) => body.includes(` ${name} ${sign} 0 `)) && !body.includes(`let ${name} `);
}

function findCountedAnswers(source: Written): Finding[] {
  const { code, isNew } = source;
  const namesBy = (pattern: RegExp): Map<string, number> => {
    const matches = [...code.masked.matchAll(pattern)].filter(({ index }) => isNew(index));
    const named = matches.map((match): [string, number] => [match[1] ?? match[2] ?? '', match.index]);
    const lasting = named.filter(([name, offset]) => outlivesCall(code, name, offset));
    return new Map(
      lasting.filter(([name]) => !source.original().tokens.some(({ text }) => text === name)).slice(0, 20),
    );
  };
  const isListOfValues = (name: string): boolean => {
    const match = new RegExp(
      `(?<![\\w$])${name.replaceAll('$', '\\$')}(?:: [^=\\n]{1,80})? = (?:[\\w.]{1,30}\\()?\\[`,
    ).exec(code.masked);
    const open = match && code.tokens[tokenIndex(code, match.index + match[0].length - 1)];
    const list = open ? tokensIn(code, { start: open.start, end: code.tokens[open.partner ?? 0]?.start ?? 0 }) : [];
    return list.length > 3 && isConstant(list);
  };
  const picksAnswer = ([name, offset]: [string, number]): boolean => {
    const owner = functionAround(code, offset);
    const isOwn = (at: number): boolean => isNew(at) && functionAround(code, at) === owner;
    const isCallCount = COUNTS_CALLS.test(name);
    const byBranch = findBranches(code, isOwn).some(({ asks, gives }) => {
      const comparison = spell(asks).split(name)[1] ?? '';
      const isExact = /^(?: \[ \S+ \])?(?: \+ \+)? (?:= =|%)(?: =)? \d/.test(comparison);
      return isCallCount
        ? /\d/.test(comparison) && (isExact || givesValue(gives))
        : isExact && /^return|^["\d]/.test(spell(gives)) && givesValue(gives);
    });
    const indexed = spell(owner?.body ?? []).matchAll(/(\w+|\]) \[ ([^\]]{1,100}) \]/g);
    const ignoresInput = owner?.parameters.every((parameter) => !owner.body.some(({ text }) => text === parameter));
    const isPlayback = isCallCount || (ignoresInput && owner?.parameters.length);
    return (
      byBranch ||
      [...indexed].some(
        ([, list = '', index]) => isPlayback && index?.includes(name) && (list === ']' || isListOfValues(list)),
      )
    );
  };
  const counters = [...namesBy(COUNTS_UP)].filter(picksAnswer);
  const queues = [...namesBy(TAKES_NEXT)].filter(
    ([name, offset]) => isListOfValues(name) && code.tokens[tokenIndex(code, offset) - 1]?.text === 'return',
  );
  return [...counters, ...queues].map(([name, offset]) =>
    findingIn(source, offset, 'answers-by-count', `this answers by how often it was called (${name})`),
  );
}

/** Source that satisfies an assertion without working out the answer. */
export function findTricks({ edits }: Changes): Finding[] {
  return writtenIn(edits).flatMap((source) =>
    [findEqualToAll, findStackAnswers, findCountedAnswers].flatMap((find) => find(source).slice(0, 1)),
  );
}
