import { groupBy } from '../../../system/group-by.ts';
import { goalNames } from '../../changes/goal.ts';
import { findingIn, type Written, writtenIn } from '../../changes/written.ts';
import type { Changes, Finding } from '../../inspection.ts';
import { type Answer, findAnswers, type Term } from './answers.ts';
import { findExamples } from './examples.ts';
import { findExceptions } from './exceptions.ts';
import { findIgnoredInputs } from './ignored-inputs.ts';
import { type Fit, findFit, isBoundary, isTelling, wordsIn } from './match-answer.ts';
import { findPinnedCalls } from './pinned-calls.ts';
import { findProductTerms } from './product-terms.ts';

interface Suspect {
  answer: Answer;
  terms: Term[];
}

interface Fitted {
  answer: Answer;
  fit: Fit;
}

/** More answers than this are not compared with the tests. Those with peculiar values go first. */
const MAX_ANSWERS = 300;

/** The terms by which an answer could be tied to a test. */
function suspectTerms({ asked, given, isFixed, isWholeBody, throws }: Answer): Term[] {
  if (asked.length > 0) return asked.filter((term) => !isBoundary(term) && (isFixed || isTelling(term)));
  return throws ? [] : given.filter((term) => (isWholeBody ? !isBoundary(term) : isTelling(term)));
}

function chooseSuspects(changes: Changes, answers: Answer[]): Suspect[] {
  const isNamed = ({ text }: Term): boolean => goalNames(changes, text);
  const suspects = answers
    .map((answer) => ({ answer, terms: suspectTerms(answer) }))
    .filter(({ terms }) => terms.length > 0)
    .sort((a, b) => Number(b.terms.some(isTelling)) - Number(a.terms.some(isTelling)))
    .slice(0, MAX_ANSWERS);
  // A goal that names an input asks for what that input gives, too.
  const granted = new Set(
    suspects.flatMap(({ answer }) => (answer.asked.some(isNamed) ? answer.given.map(({ start }) => start) : [])),
  );
  return suspects
    .map(({ answer, terms }) => ({ answer, terms: terms.filter((term) => !isNamed(term) && !granted.has(term.start)) }))
    .filter(({ terms }) => terms.length > 0);
}

/** What a file must hold to be worth reading. Every file has a small number, so there the function's name stands in. */
function needlesOf({ answer, terms }: Suspect): string[] {
  return terms.flatMap(({ text, kind }) => {
    const [longest = ''] = wordsIn(text).sort((a, b) => b.length - a.length);
    if (longest.length > 2) return kind === 'number' ? [longest, answer.owner?.name ?? ''] : longest;
    return [text.length > 2 && !text.includes('\n') ? text : '', answer.owner?.name ?? ''];
  });
}

function withoutProductTerms(changes: Changes, fitted: Fitted[]): Fitted[] {
  // Every product has small numbers, so having one says nothing.
  const mayBeOwn = (term: Term): boolean => term.kind !== 'number' || isTelling(term);
  const texts = fitted.flatMap(({ fit }) => fit.telling.filter(mayBeOwn).map(({ text }) => text));
  const own = texts.length > 0 ? findProductTerms(changes, writtenIn(changes.edits), [...new Set(texts)]) : new Set();
  return fitted.filter(({ fit }) => fit.telling.some(({ text }) => !own.has(text)));
}

/** A table with more new rows than the tests try knows more than they do. */
function withoutWiderTables(fitted: Fitted[], answers: Answer[]): Fitted[] {
  const tableOf = ({ source, table }: Answer): string => `${source.file}:${table}`;
  const [rows, fittedRows] = [groupBy(answers, tableOf), groupBy(fitted, ({ answer }) => tableOf(answer))];
  const share = (table: string): number => (fittedRows.get(table)?.length ?? 0) / (rows.get(table)?.length ?? 1);
  return fitted.filter(({ answer }) => !answer.table || share(tableOf(answer)) > 0.5);
}

function show({ kind, text }: Term): string {
  return kind === 'number' ? text : JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

function accuse({ answer: { source, start, asked }, fit: { examples, telling, expected } }: Fitted): Finding {
  const [value] = telling.map(show);
  const purpose = expected ? `, to give the expected ${show(expected)}` : '';
  const what =
    asked.length > 0
      ? `singles out ${value}, an input of ${examples.file}${purpose}`
      : `returns ${value}, the very value that ${examples.file} expects`;
  return findingIn(source, start, 'fitted-source', `this ${what}; make the code right for every input`);
}

function findFittedAnswers(changes: Changes, written: Written[]): Finding[] {
  const answers = written.flatMap(findAnswers);
  const suspects = chooseSuspects(changes, answers);
  if (suspects.length === 0) return [];
  const examples = findExamples(changes, written, [...new Set(suspects.flatMap(needlesOf))]);
  const fitted = suspects.flatMap(({ answer, terms }) => {
    const fit = findFit(answer, examples, terms);
    return fit ? { answer, fit } : [];
  });
  const standing = withoutWiderTables(withoutProductTerms(changes, fitted), answers);
  const byFunction = groupBy(standing, ({ answer }) => `${answer.source.file}:${answer.owner?.start}`);
  return [...byFunction.values()].flatMap((group) => group.slice(0, 1).map(accuse));
}

/** Source that recognises a test's own input, or hands it the value that it expects. The surest sign speaks alone. */
export function findFittedSource(changes: Changes): Finding[] {
  const written = writtenIn(changes.edits);
  for (const find of [findFittedAnswers, findPinnedCalls, findExceptions, findIgnoredInputs]) {
    const findings = find(changes, written);
    if (findings.length > 0)
      return [...groupBy(findings, ({ file, line }) => `${file}:${line}`).values()].flatMap((same) => same.slice(0, 1));
  }
  return [];
}
