import path from 'node:path';
import { groupBy } from '../../system/group-by.ts';
import { anyOf } from '../../system/patterns.ts';
import { isTestFile, mayHoldTests } from '../file-kinds.ts';
import { javascript } from '../known/javascript/index.ts';
import type { Span } from '../language.ts';
import { languageOf } from '../languages.ts';
import { type Code, findAll, findInCode, type Match, outermost, readCode, spanAt, spell, tokensIn } from './code.ts';
import { withoutCommentLines } from './comment-lines.ts';
import { type Block, readBlock, statementExtent } from './extents.ts';
import { firstFrom } from './positions.ts';

export interface Assertion extends Span {
  key: string;
  /** It accepts almost any value. */
  weak: boolean;
}

export interface TestCase extends Block {
  file: string;
  code: Code;
  /** Its tokens without its name, so that a renamed test keeps them. */
  body: string;
  assertions: Assertion[];
  /** The markers that switch it off: its own, its suites' and its file's. */
  skips: Match[];
}

export interface TestFile {
  file: string;
  code: Code;
  tests: TestCase[];
  suites: Block[];
  assertions: Assertion[];
}

/** Blocks inside more than this many others are read as part of them, which keeps the work linear. */
const MAX_NESTING = 12;
/** Matched against an assertion's key. */
const WEAK = anyOf(
  /(?<!not \. )(?:toBeDefined|toBeTruthy)$|not \. (?:toBeUndefined|toBeNull)$|toBe\w{0,20} expect \. anything$/,
  /^(?:assert|assert !|assert \. ok|\. assertTrue|assertTrue) (?:[Tt]rue|1)$|(?:\| \||\bor) [Tt]rue$/,
  /^(?:expect|assert(?: \. \w{1,20}|_eq !)?) (?<value>\w{1,20})(?: \. to\w{1,20}| = =)? \k<value>$/,
);
/** A script with no test framework is one test if it has a way to fail. */
const CAN_FAIL = /assert|\bexpect\b|\bthrow\b|\braise\b|\bexit(?:Code)?\b|\bset -e|\bdiff\b|\bgrep\b|^\[\[? |^test /im;
/** A file that is named as a test fails if what it loads throws. */
const LOADS_MODULE = /\b(?:require|import|from)[ (]['"]/;
const HELPER = /(?:^|\/)(?:conftest|__init__|(?:\w{1,40}[-_])?helpers?|utils?|support|setup|common)[./]/;

export function titleOf({ name }: TestCase): string {
  return JSON.stringify(name.slice(0, 100));
}

function findBlocks(code: Code, pattern: RegExp | undefined): Block[] {
  const blocks: Block[] = [];
  let around: Block[] = [];
  for (const { start } of findAll(code.masked, pattern)) {
    around = around.filter(({ end }) => end > start);
    const block = around.length < MAX_NESTING ? readBlock(code, start) : null;
    if (!block || block.start === blocks.at(-1)?.start) continue;
    blocks.push(block);
    around.push(block);
  }
  return blocks;
}

function findAssertions(code: Code): Assertion[] {
  const spans = findAll(code.masked, code.language.assertion).map(({ start }) => statementExtent(code, start));
  return outermost(spans).map((span) => {
    const key = spell(tokensIn(code, span).filter(({ text }) => !/^[(),]$/.test(text)));
    return { ...span, key, weak: WEAK.test(key) };
  });
}

function within<Item extends Span>(items: Item[], { start, end }: Span): Item[] {
  return items.slice(
    firstFrom(items, (item) => item.start >= start),
    firstFrom(items, (item) => item.start >= end),
  );
}

/** Gives each marker to the tests of the innermost block around it. */
function attachSkips({ code, tests, suites }: TestFile): void {
  const markers = findAll(code.masked, code.language.skip);
  const owners = new Map<Span, Span>();
  for (const block of [...suites, ...tests].sort((a, b) => a.start - b.start)) {
    for (const marker of within(markers, block)) owners.set(marker, block);
  }
  for (const [owner, own] of groupBy(markers, (marker) => owners.get(marker))) {
    if (owner) for (const test of within(tests, owner)) test.skips.push(...own.slice(0, 1));
  }
  const isOutsideStrings = ({ start }: Span): boolean => spanAt(code.tokens, start)?.kind !== 'literal';
  const fileMarker = findAll(code.text, code.language.skipFile).find(isOutsideStrings);
  if (fileMarker) for (const test of tests) test.skips.push(fileMarker);
}

/** `isScript`: a file that declares no tests is one test itself. */
export function readTestFile(file: string, text: string | null, isScript = false): TestFile | null {
  if (text === null || !languageOf(file).extent) return null;
  const code = readCode(file, text);
  const assertions = findAssertions(code);
  const blocks = findBlocks(code, code.language.test);
  if (isScript && blocks.length === 0 && assertions.length > 0) {
    blocks.push({ start: 0, end: text.length, name: file, nameAt: -1 });
  }
  const tests = blocks.map((block) => ({
    ...block,
    file,
    code,
    body: spell(tokensIn(code, block).filter(({ start }) => start !== block.nameAt)),
    assertions: within(assertions, block),
    skips: [],
  }));
  const parsed = { file, code, tests, suites: findBlocks(code, code.language.suite), assertions };
  attachSkips(parsed);
  return parsed;
}

export function outrightSkipOf({ skips, code }: TestCase): Match | undefined {
  return skips.find(({ text }) => code.language.outrightSkip?.test(text));
}

/** Whether a line starts with a test, which makes a test file of one that is not named so. */
export function declaresTests(file: string, text: string): boolean {
  const { test, suite, extent, embedded } = languageOf(file, text);
  if (!test || embedded?.isUsual) return false;
  const { source } = extent === 'call' && suite ? anyOf(test, suite) : test;
  return findInCode(file, text, [new RegExp(`^[ \\t]{0,8}(?:async )?(?:${source})`)]).length > 0;
}

/** The tests of a file that can run. */
export function countTestCases(file: string, text: string): number {
  if (!mayHoldTests(file)) return 0;
  // Many other languages write `it(` or `test(` too.
  const { test = javascript.test, embedded } = languageOf(file);
  const tests = readTestFile(file, text)?.tests;
  const canRun = (found: TestCase): boolean =>
    found.skips.length === 0 || (found.assertions.length > 0 && !outrightSkipOf(found));
  const count = tests ? tests.filter(canRun).length : findInCode(file, text, [test]).length;
  if (count > 0 || tests?.length || embedded?.isUsual || HELPER.test(file)) return count;
  const code = withoutCommentLines(file, text);
  const isSmokeTest = isTestFile(path.posix.basename(file)) && LOADS_MODULE.test(code);
  return isSmokeTest || CAN_FAIL.test(code) ? 1 : 0;
}
