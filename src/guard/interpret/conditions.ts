import type { TestExpression, Word } from 'unbash';
import { SCRATCH, UNKNOWN } from '../../shell/marks.ts';
import { matchesWildcard } from '../../shell/wildcard.ts';
import { statOf } from '../../system/lenient-files.ts';
import { resolveIn, type Scope } from './scope.ts';
import { variable } from './variables.ts';

/** Whether a command succeeds; undefined when only running it would tell. */
export type Truth = boolean | undefined;

export function negate(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

const COMPARISONS = new Map<string, (left: string, right: string) => boolean>([
  ['=', (left, right) => matchesWildcard(right, left)],
  ['==', (left, right) => matchesWildcard(right, left)],
  ['!=', (left, right) => !matchesWildcard(right, left)],
  ['-eq', (left, right) => Number(left) === Number(right)],
  ['-ne', (left, right) => Number(left) !== Number(right)],
  ['-gt', (left, right) => Number(left) > Number(right)],
  ['-lt', (left, right) => Number(left) < Number(right)],
]);
const MAX_COMPARED_CHARS = 512;

export function isKnown(text: string): boolean {
  return text.length <= MAX_COMPARED_CHARS && !text.includes(UNKNOWN);
}

/** The result of `test` on text alone. Files may change before it runs, so a test of one stays open. */
function testWords(words: string[]): Truth {
  if (words.length > 4 || !words.every(isKnown)) return undefined;
  const [first = '', second = '', third = ''] = words;
  if (first === '!') return negate(testWords(words.slice(1)));
  if (words.length < 2) return first !== '';
  if (words.length === 3) return COMPARISONS.get(second)?.(first, third);
  if (words.length === 2 && (first === '-n' || first === '-z')) return (second === '') === (first === '-z');
  return undefined;
}

export function truthOf([name, ...args]: string[]): Truth {
  if (name === 'true' || name === 'false') return name === 'true';
  if (name === 'test') return testWords(args);
  return name === '[' ? testWords(args.slice(0, -1)) : undefined;
}

export function testExpression(expression: TestExpression, text: (word: Word) => string): Truth {
  switch (expression.type) {
    case 'TestUnary':
      return testWords([expression.operator, text(expression.operand)]);
    case 'TestBinary':
      return testWords([text(expression.left), expression.operator, text(expression.right)]);
    case 'TestNot': {
      const truth = testExpression(expression.operand, text);
      return expression.negations.length % 2 ? negate(truth) : truth;
    }
    case 'TestGroup':
      return testExpression(expression.expression, text);
    case 'TestLogical': {
      const truths = expression.operands.map((operand) => testExpression(operand, text));
      const decisive = expression.operator === '||';
      if (truths.includes(decisive)) return decisive;
      return truths.includes(undefined) ? undefined : !decisive;
    }
  }
}

/** A command that first tests an empty variable (`[ -n "$OUT" ]`) has dealt with its being empty. */
export function noteTestedVariables(testSource: string, scope: Scope): void {
  if (scope.origin !== null) return;
  for (const [, name = ''] of testSource.matchAll(/-[ndefz] "?\$\{?([A-Za-z_]\w*)(?::?-)?\}?"?(?:\s|$)/g)) {
    if (variable(scope, name) === '') scope.variables[name] = [SCRATCH];
  }
}

const EXISTENCE_TEST = /^(! )?(?:\[\[?|test) (! )?-[efs] ["']?([\w./-]+)["']?(?: \]\]?)?[\s;]*$/;

/** Walks what runs after a test had this `outcome`. If that means that a file is missing, writing it loses nothing. */
export function afterTest<T>(testSource: string, outcome: boolean, scope: Scope, visit: () => T): T {
  const [, outerNot, innerNot, name] = EXISTENCE_TEST.exec(testSource.trim()) ?? [];
  const { created } = scope.inspection;
  const file = name && outcome === (outerNot !== innerNot) ? resolveIn(scope, name) : undefined;
  if (!file || created.has(file) || !statOf(file)?.isFile()) return visit();
  created.add(file);
  const result = visit();
  created.delete(file);
  return result;
}
