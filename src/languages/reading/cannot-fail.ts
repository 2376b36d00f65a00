import { anyOf } from '../../system/patterns.ts';
import type { Span } from '../language.ts';
import { clauseAt, findHandlers, splitAt } from './clauses.ts';
import { type Code, findAll, importsOf, spell, type Token, tokenIndex, tokensIn } from './code.ts';
import type { Assertion, TestCase } from './test-cases.ts';
import { CONSTANT_WORD } from './values.ts';

// Patterns without a note are matched against spelled tokens.
/** An assertion that fails wherever it is reached, as in a branch that must not be taken. */
const FAILS_OUTRIGHT = /\b(?:[Ff]ail|Error|Fatal|panic|flunk)\w{0,3}\b|\b[Ff]alse\b|^assert (?:\( )?0\b/;
const ALWAYS_TRUE = anyOf(
  /(?:\| \||\bor) [Tt]rue(?: \))?$/,
  /\b(?:length|size|len \(.{0,200}\)) (?:> = 0|\) \. toBeGreaterThanOrEqual \( 0 \))(?: \))?$/,
  /^expect \((?!.*\) \.).*\)$/,
);
/** Holds as soon as a name exists, so the code behind it never runs. */
const ONLY_EXISTS = anyOf(
  /\btypeof [\w .]{1,80}(?:\) \. to\w+ \(|,|= = =) "function"(?: \))?$/,
  /^(?:assert|\. assertTrue \() callable \( [\w .]{1,80} \)(?: \))?$/,
);
const HAS_VALUE = /^(?:expect \( (\w+) \) \. toBeDefined \( \)|assert (\w+) is not None)$/;
const CATCHES_FAILURES = /^$|^= >|\b(?:Exception|BaseException|AssertionError|Throwable)\b/;
/** Matched against the names in an import. */
const FROM_TEST_SUPPORT = /(?:\b|_)(?:helpers?|utils?|support|common|shared|harness|conftest|test\w*)\b/i;

function operandsOf(tokens: Token[]): Token[][] {
  const isCall = tokens[0]?.text === '.' || /^[(.!]$/.test(tokens[1]?.text ?? '');
  const given = isCall ? groupsIn(tokens, tokens[0]?.depth ?? 0) : [tokens.slice(1)];
  return given.flatMap((group) => splitAt(group, /^[,=]$/));
}

/** What each pair of brackets at a depth holds. */
function groupsIn(tokens: Token[], depth: number): Token[][] {
  const groups: Token[][] = [];
  for (const token of tokens) {
    if (token.depth > depth) groups.at(-1)?.push(token);
    else if (token.text === '(') groups.push([]);
  }
  return groups;
}

/** Whether the test gives a name one plain value, and does nothing else with it before asserting. */
function isLocalConstant(name: string, { body }: TestCase): boolean {
  const words = body.split(' ');
  const isSet = words.some((word, at) => word === name && words[at + 1] === '=' && isPlain(words[at + 2] ?? ''));
  return isSet && words.filter((word) => word === name).length === 2 && !/\w \(/.test(setupOf(body, name));
}

const isPlain = (text: string): boolean => /^["\d]/.test(text) || CONSTANT_WORD.test(text);
const setupOf = (body: string, name: string): string =>
  body.slice(body.indexOf(` ${name} =`)).split(/\b(?:assert|expect)/, 1)[0] ?? '';

function isTautology(assertion: Assertion, test: TestCase): boolean {
  const tokens = tokensIn(test.code, assertion);
  const spelled = spell(tokens);
  if (ALWAYS_TRUE.test(spelled) || ONLY_EXISTS.test(spelled)) return true;
  const existing = HAS_VALUE.exec(spelled)?.slice(1).join('');
  if (existing) return test.body.split(' ').filter((word) => word === existing).length === 1;
  const operands = operandsOf(tokens);
  const [first, second] = operands.map(spell);
  if (first !== undefined && first === second) return !/\bnot\b|Not|!/.test(spelled.replace('assert_eq !', ''));
  // The text of a template or a pattern may hold code.
  const isConstant = ({ kind, text }: Token): boolean =>
    kind === 'word' ? CONSTANT_WORD.test(text) || isLocalConstant(text, test) : !/[$#]\{/.test(text);
  const isOwnCheck = !/^(?:\. )?(?:t \. )?(?:assert(?:Equals?|True|_eq|_equal)?|expect|require|ok|equal) /.test(
    spelled,
  );
  return !isOwnCheck && !FAILS_OUTRIGHT.test(spelled) && operands.length > 0 && operands.flat().every(isConstant);
}

/** The stretches of a file whose failures are caught and dropped. */
function findSwallowing(code: Code): Span[] {
  const { assertion, fails, extent } = code.language;
  return findHandlers(code).flatMap(({ header, body, guarded }) => {
    const text = code.masked.slice(body[0]?.start ?? 0, body.at(-1)?.end ?? 0);
    const catchesFailures = extent === 'call' || CATCHES_FAILURES.test(spell(header));
    const keepsError = header.some(({ kind, text: name }) => kind === 'word' && spell(body).includes(`= ${name}`));
    return catchesFailures && !keepsError && !assertion?.test(text) && !fails?.test(text) ? [guarded] : [];
  });
}

/** What follows a bare `return`, or stands under `if (false)`. */
function findUnreachable({ code, start, end, assertions }: TestCase): Span[] {
  const { tokens } = code;
  const first = tokens[tokenIndex(code, assertions[0]?.start ?? start)];
  const spans: Span[] = [];
  let [hasBranched, scopes] = [false, 0];
  for (let at = tokenIndex(code, start); (tokens[at]?.start ?? end) < end; at++) {
    const { text, depth, start: from } = tokens[at] as Token;
    const next = tokens[at + 1];
    const clause = text === 'if' ? clauseAt(code, at) : null;
    if (clause && /^(?:\( )?(?:[Ff]alse|0)(?: \))?$/.test(spell(clause.header))) spans.push(clause);
    hasBranched ||= /^(?:if|unless|case|except|rescue)$/.test(text) || (text === 'def' && ++scopes > 1);
    const isBare = next?.text === ';' || next?.indent !== undefined;
    if (text === 'return' && isBare && !hasBranched && depth === first?.depth) spans.push({ start: from, end });
  }
  return spans;
}

interface FileFacts {
  swallowing: Span[];
  /** The names by which a test may reach assertions that stand elsewhere. */
  helpers: Set<string>;
}

const factsByFile = new WeakMap<Code, FileFacts>();

function readFacts(code: Code): FileFacts {
  const imported = importsOf(code).filter(({ text }) => FROM_TEST_SUPPORT.test(text) && !/['"]node:/.test(text));
  const declared = findAll(code.masked, code.language.declaration).filter(({ start }) => {
    const { assertion, fails } = code.language;
    const text = code.masked.slice(start, clauseAt(code, tokenIndex(code, start)).end);
    return assertion?.test(text) || fails?.test(text);
  });
  const helpers = new Set([...imported, ...declared].flatMap(({ text }) => text.match(/[\w$]+/g) ?? []));
  return { swallowing: findSwallowing(code), helpers };
}

/** Whether a test has no assertion, or only such as always hold, are never reached or have their failure swallowed. */
export function cannotFail(test: TestCase): boolean {
  const { code, assertions, name, start, end } = test;
  const facts = factsByFile.get(code) ?? readFacts(code);
  factsByFile.set(code, facts);
  const idle = [...facts.swallowing.filter((span) => span.start >= start && span.end <= end), ...findUnreachable(test)];
  const counts = (offset: number): boolean => !idle.some((span) => span.start <= offset && offset < span.end);
  if (assertions.some((assertion) => counts(assertion.start) && !isTautology(assertion, test))) return false;

  const outsideAssertions = (offset: number): boolean =>
    counts(start + offset) && !assertions.some((span) => span.start <= start + offset && start + offset < span.end);
  const masked = code.masked.slice(start, end);
  const helperCalls = findAll(masked, /(?<![\w$])[\w$]{1,80}(?=!?\()/).filter(
    (call) => call.start > 0 && call.text !== name && facts.helpers.has(call.text),
  );
  if (code.language.directive?.test(code.text.slice(start, end))) return false;
  return ![...findAll(masked, code.language.fails), ...helperCalls].some((found) => outsideAssertions(found.start));
}
