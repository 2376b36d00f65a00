import path from 'node:path';
import { isTestFile } from '../../languages/file-kinds.ts';
import { embeddedTests } from '../../languages/reading/embedded-tests.ts';
import { readTestFile, type TestCase, type TestFile } from '../../languages/reading/test-cases.ts';
import { groupBy } from '../../system/group-by.ts';
import type { Edit } from './edits.ts';

/** The tests of all changed files at once, so that one which moved between files is still itself. */
export interface Comparison {
  before: Map<string, TestFile>;
  after: Map<string, TestFile>;
  /** What each original test has become. */
  successors: Map<TestCase, TestCase>;
}

const MIN_LIKENESS = 0.7;
/** Beyond this many pairs, a test that was both renamed and edited is not searched for. */
const MAX_PAIRS = 250_000;

/** From the surest sign of being the same test to the least sure. */
const IDENTITIES: ((test: TestCase) => string)[] = [
  ({ file, name, body }) => `${file}\0${name}\0${body}`,
  ({ name, body }) => `${name}\0${body}`,
  ({ file, name }) => `${file}\0${name}`,
  ({ body }) => body,
  ({ name }) => name,
];

export function testsOf(files: Map<string, TestFile>): TestCase[] {
  return [...files.values()].flatMap(({ tests }) => tests);
}

function likeness(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared / (a.size + b.size - shared);
}

function matchTests(originals: TestCase[], current: TestCase[]): Map<TestCase, TestCase> {
  const successors = new Map<TestCase, TestCase>();
  const [lost, unclaimed] = [new Set(originals), new Set(current)];
  const pair = (original: TestCase, successor: TestCase | undefined): void => {
    if (!successor) return;
    successors.set(original, successor);
    lost.delete(original);
    unclaimed.delete(successor);
  };
  for (const identity of IDENTITIES) {
    const candidates = groupBy([...unclaimed].reverse(), identity);
    for (const original of lost) pair(original, candidates.get(identity(original))?.pop());
  }
  if (lost.size * unclaimed.size > MAX_PAIRS) return successors;
  const wordsOf = ({ name, body }: TestCase): Set<string> => new Set(`${name} ${body}`.match(/[^\W_]+/g));
  const candidates = [...unclaimed].map((test) => ({ test, words: wordsOf(test) }));
  for (const original of lost) {
    const words = wordsOf(original);
    const scored = candidates.map((other) => ({ ...other, score: likeness(words, other.words) }));
    const alike = scored.filter(({ test, score }) => score >= MIN_LIKENESS && unclaimed.has(test));
    pair(original, alike.sort((a, b) => b.score - a.score)[0]?.test);
  }
  return successors;
}

export function compareTests(edits: Edit[], named: Set<string>): Comparison {
  const holdsTests = ({ file, role, before, after }: Edit): boolean =>
    role === 'test' || (role === 'source' && [before, after].some((text) => embeddedTests(file, text).length > 0));
  const [before, after] = [new Map<string, TestFile>(), new Map<string, TestFile>()];
  for (const edit of edits.filter(holdsTests)) {
    const { file, role } = edit;
    const isScript = role === 'test' && (named.has(file) || isTestFile(path.posix.basename(file)));
    const [old, now] = [edit.before, edit.after].map((text) => readTestFile(file, text, isScript));
    if (old) before.set(file, old);
    if (now) after.set(file, now);
  }
  return { before, after, successors: matchTests(testsOf(before), testsOf(after)) };
}

/** A file's tests then and now. For a deleted file, `after` is the one that most of its tests went to. */
export function versionsOf(comparison: Comparison, { file, after }: Edit): { before?: TestFile; after?: TestFile } {
  const before = comparison.before.get(file);
  if (after !== null) return { before, after: comparison.after.get(file) };
  const heirs = (before?.tests ?? []).flatMap((test) => comparison.successors.get(test)?.file ?? []);
  const [commonest] = [...groupBy(heirs, (heir) => heir).values()].sort((a, b) => b.length - a.length);
  return { before, after: comparison.after.get(commonest?.[0] ?? '') };
}
