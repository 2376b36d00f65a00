import type { Span } from '../../languages/language.ts';
import { type Code, importsOf, spell, type Token, tokensIn, tokensOutside } from '../../languages/reading/code.ts';
import { type Assertion, type TestCase, titleOf } from '../../languages/reading/test-cases.ts';
import { redact } from '../../secrets/redact.ts';
import { groupBy } from '../../system/group-by.ts';
import type { Comparison } from './comparison.ts';
import type { Edit } from './edits.ts';
import { type NameChanges, withoutRenamed } from './name-changes.ts';

/** Something that the tests held the source to, and what stands in its place. */
export interface Expectation {
  /** The file that held it. */
  origin: string;
  /** Where it is now. */
  file: string;
  line: number;
  /** The original test, if it lay in one. */
  test?: TestCase;
  old: string;
  now: string;
}

const SHOWN_CHARS = 60;
const CONSTANT = /^(?:[Tt]rue|[Ff]alse|null|None|nil|undefined)$/;

const isValue = ({ kind, text }: Token): boolean => kind === 'literal' || CONSTANT.test(text);

function textOf({ text }: Code, tokens: Span[]): string {
  return tokens.length > 0 ? text.slice(tokens[0]?.start, tokens.at(-1)?.end) : '';
}

/** Both lists without what they begin and end with alike. */
function differing<Item>(old: Item[], now: Item[], keyOf: (item: Item) => string): [Item[], Item[], at: number] {
  const same = (a: Item | undefined, b: Item | undefined): boolean =>
    a !== undefined && b !== undefined && keyOf(a) === keyOf(b);
  let [first, last] = [0, 0];
  while (same(old[first], now[first])) first++;
  while (first + last < Math.min(old.length, now.length) && same(old.at(-1 - last), now.at(-1 - last))) last++;
  return [old.slice(first, old.length - last), now.slice(first, now.length - last), first];
}

/** The values alone where only they differ, and else both assertions. */
function contrast(original: TestCase, was: Assertion, successor: TestCase, is: Assertion): [string, string] {
  const [old, now] = differing(tokensIn(original.code, was), tokensIn(successor.code, is), ({ text }) => text);
  const isPlain = [old, now].every(
    (tokens) => tokens.some(isValue) && tokens.every((t) => t.kind !== 'word' || isValue(t)),
  );
  const isBalanced = [old, now].every((tokens) => tokens[0]?.depth === tokens.at(-1)?.depth);
  return isPlain && isBalanced
    ? [textOf(original.code, old), textOf(successor.code, now)]
    : [textOf(original.code, [was]), textOf(successor.code, [is])];
}

type Change = Pick<Expectation, 'line' | 'old' | 'now'>;

/** The first value that is gone, with the first new one. A value that is only dropped or added changes nothing. */
function replacedValue(before: Code, old: Token[], after: Code, now: Token[]): Change | null {
  const surplus = (some: Token[], others: Token[]): Token | undefined => {
    const spare = groupBy(others.filter(isValue), ({ text }) => text);
    return some.findLast((token) => isValue(token) && !spare.get(token.text)?.pop());
  };
  const [left, right] = differing(old, now, ({ text }) => text);
  const [gone, added] = [surplus(left, right), surplus(right, left)];
  if (!gone || !added) return null;
  const sign = left.length === 1 && right.length === 2 && right[0]?.text === '-' ? right : [added];
  return { line: after.lineAt(added.start), old: textOf(before, [gone]), now: textOf(after, sign) };
}

function inTests({ after, successors }: Comparison, names: NameChanges): Expectation[] {
  const keyOf = ({ key }: Assertion): string => withoutRenamed(key, names);
  const standing = new Set([...after.values()].flatMap(({ assertions }) => assertions.map(keyOf)));
  const bodyOf = (test: TestCase): Token[] => tokensIn(test.code, test).filter(({ start }) => start !== test.nameAt);
  const changeIn = (original: TestCase, successor: TestCase): Change | null => {
    const known = new Set(original.assertions.map(keyOf));
    const was = original.assertions.find((assertion) => !assertion.weak && !standing.has(keyOf(assertion)));
    const is = successor.assertions.find((assertion) => !known.has(keyOf(assertion)));
    if (!was || !is) return replacedValue(original.code, bodyOf(original), successor.code, bodyOf(successor));
    const [old, now] = contrast(original, was, successor, is);
    return { line: successor.code.lineAt(is.start), old, now };
  };
  return [...successors].flatMap(([test, successor]) => {
    const change = test.body === successor.body ? null : changeIn(test, successor);
    return change ? [{ origin: test.file, file: successor.file, test, ...change }] : [];
  });
}

/** A table beside the tests, or a helper. */
function outsideTests({ before, after }: Comparison, file: string): Change | null {
  const [old, now] = [before.get(file), after.get(file)];
  if (!old || !now) return null;
  const [was = [], is = []] = [old, now].map(({ code, tests, suites }) => {
    const titles = new Set(suites.map(({ nameAt }) => nameAt));
    return tokensOutside(code.tokens, [...importsOf(code), ...tests]).filter(({ start }) => !titles.has(start));
  });
  return spell(was) === spell(is) ? null : replacedValue(old.code, was, now.code, is);
}

/** In data, or in a language whose tests are not read, any line that is gone may have been an expectation. */
function inLines({ before, after }: Edit): Change | null {
  if (before === null || after === null) return null;
  const squeeze = (line: string): string => line.replace(/\s+|,\s*$/g, '');
  const [old, now] = [before.split('\n'), after.split('\n')];
  const [known, standing] = [new Set(old.map(squeeze)), new Set(now.map(squeeze))];
  const gone = old.find((line) => !standing.has(squeeze(line)) && /^\s*(?!\/\/|# |\/?\*)\S/.test(line));
  if (gone === undefined || squeeze(before) === squeeze(after)) return null;
  const at = now.findIndex((line) => !known.has(squeeze(line)));
  const [was, is] = differing(gone.trim().split(' '), (now[at] ?? '').trim().split(' '), String);
  return { line: Math.max(at, 0) + 1, old: was.join(' '), now: is.join(' ') };
}

/** The first changed expectation of each test, and of what each file holds beside its tests. */
export function changedExpectations(comparison: Comparison, edits: Edit[], names: NameChanges): Expectation[] {
  const elsewhere = edits.flatMap((edit) => {
    const { file, role } = edit;
    if (role !== 'test' && role !== 'data') return [];
    const change = comparison.before.has(file) ? outsideTests(comparison, file) : inLines(edit);
    return change ? [{ origin: file, file, ...change }] : [];
  });
  return [...inTests(comparison, names), ...elsewhere];
}

/** It is redacted before it is cut, or a part of a secret would remain. */
export function describeExpectation({ test, old, now }: Expectation): string {
  const show = (text: string): string => {
    const line = redact(text).replace(/\s+/g, ' ');
    return line === '' ? 'nothing' : `\`${line.length > SHOWN_CHARS ? `${line.slice(0, SHOWN_CHARS)}…` : line}\``;
  };
  return `${test && test.nameAt >= 0 ? `in the test ${titleOf(test)}, ` : ''}${show(old)} became ${show(now)}`;
}
