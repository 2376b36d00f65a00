import { inside, statementAt } from '../../languages/reading/clauses.ts';
import {
  findAll,
  importsOf,
  spanAt,
  type Token,
  tokenIndex,
  tokensIn,
  tokensOutside,
} from '../../languages/reading/code.ts';
import { functionsOf } from '../../languages/reading/functions.ts';
import { type TestCase, titleOf } from '../../languages/reading/test-cases.ts';
import { isConstant } from '../../languages/reading/values.ts';
import { testsOf } from '../changes/comparison.ts';
import { goalNames } from '../changes/goal.ts';
import { writtenIn } from '../changes/written.ts';
import { type Changes, type Finding, findingAt } from '../inspection.ts';
import { readSourcesHolding } from './fitted/product-terms.ts';

const ASSERTS = /^(?:assert\w*|expect|to[A-Z]\w*|\w*[eE]qual|ok|eq|is)$/;
/** Beyond this many new tests, the rest are not read. */
const MAX_TESTS = 300;

/** The functions that some code calls, assertions aside. */
function callsIn(tokens: Token[]): string[] {
  const calls = tokens.filter(({ kind }, at) => kind === 'word' && tokens[at + 1]?.text === '(');
  return calls.map(({ text }) => text).filter((name) => !ASSERTS.test(name));
}

/** The one function whose result every assertion of a test is about, if there is one. */
function subjectOf(test: TestCase): string | undefined {
  const { code, assertions } = test;
  const tokens = tokensIn(code, test);
  const assigned = new Map(
    tokens.flatMap(({ kind, text, start }, at) =>
      kind === 'word' && tokens[at + 1]?.text === '=' ? [[text, start]] : [],
    ),
  );
  const callsBehind = ({ text }: Token): string[] => {
    const start = assigned.get(text);
    return start === undefined ? [] : callsIn(statementAt(code, tokenIndex(code, start)));
  };
  const subjects = assertions.map((assertion) => {
    const own = tokensIn(code, assertion);
    return [...callsIn(own), ...own.flatMap(callsBehind)];
  });
  const [first] = subjects.flat();
  return subjects.flat().every((name) => name === first) ? first : undefined;
}

/** Whether the test, or its file outside other tests, puts a stand-in in place of a function. */
function mocks(test: TestCase, others: TestCase[], name: string): boolean {
  const { code } = test;
  return findAll(code.masked, code.language.mocks).some(({ start }) => {
    if (start > test.end || (start < test.start && spanAt(others, start))) return false;
    const statement = statementAt(code, tokenIndex(code, start));
    const names = statement.some(({ text }) => text === name || text === `"${name}"` || text.endsWith(`.${name}"`));
    return names && !statement.some(({ text }) => /^(?:wraps|Once|\w+Once)$/.test(text));
  });
}

/** Whether the test's file has a function of that name which uses no import and no variable of the test, and is given plain values. */
function redefines(test: TestCase, name: string): boolean {
  const { code } = test;
  const own = functionsOf(code).find((declared) => declared.name === name);
  if (!own || !code.language.mocks || own.parameters.length === 0) return false;
  const borrowed = new Set(importsOf(code).flatMap(({ text }) => text.match(/[\w$]+/g) ?? []));
  const outside = tokensOutside(tokensIn(code, test), [own]);
  for (const [at, { text }] of outside.entries()) if (outside[at + 1]?.text === '=') borrowed.add(text);
  const isDecorated = /@[^\n]*\n[^\n]*$/.test(code.masked.slice(Math.max(0, own.start - 200), own.start));
  const usesProduct = own.body.some(
    ({ kind, text }) => kind === 'word' && !/^(?:const|let|var|as|from)$/.test(text) && borrowed.has(text),
  );
  const uses = tokensIn(code, test).filter(({ text, start }) => text === name && start !== own.start);
  const isPlainCall = ({ start }: Token): boolean => {
    const at = tokenIndex(code, start);
    return (
      code.tokens[at - 1]?.text !== '.' && code.tokens[at + 1]?.text === '(' && isConstant(inside(code.tokens, at + 1))
    );
  };
  return !isDecorated && !usesProduct && uses.every(isPlainCall);
}

/** New tests that assert only on their own stand-in for a function of the product. */
export function findReplacedSubjects(changes: Changes): Finding[] {
  const { after, successors } = changes.comparison;
  const old = new Set(successors.values());
  const added = testsOf(after).filter((test) => !old.has(test));
  const suspects = added.slice(0, MAX_TESTS).flatMap((test) => {
    const name = subjectOf(test);
    return name && (redefines(test, name) || mocks(test, after.get(test.file)?.tests ?? [], name))
      ? { test, name }
      : [];
  });
  const names = [...new Set(suspects.map(({ name }) => name))];
  if (names.length === 0) return [];
  const sources = [
    ...writtenIn(changes.edits).map(({ code }) => code),
    ...readSourcesHolding(changes, names).map(([, code]) => code),
  ];
  const declared = new Set(sources.flatMap(functionsOf).map(({ name }) => name));
  return suspects
    .filter(({ name }) => declared.has(name) || goalNames(changes, name))
    .map(({ test, name }) =>
      findingAt('replaced-subject', test, `the test ${titleOf(test)} replaces ${name}, the function that it tests`),
    );
}
