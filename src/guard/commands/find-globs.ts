import { MAX_PATTERN_CHARS } from '../../shell/wildcard.ts';
import { refuse } from '../verdict.ts';
import { looksGenerated } from '../vocabulary/names.ts';

const MAX_NESTING = 64;
const MAX_ALTERNATIVES = 64;

/** The glob for the names that a plain regular expression finds. */
export function globOfExpression(expression: string): string {
  const core = expression
    .replace(/^\^|\$$/g, '')
    .replaceAll('.*', '*')
    .replaceAll('\\.', '.');
  if (!/^[\w.*/-]+$/.test(core)) return '*';
  return `${expression.startsWith('^') ? '' : '*'}${core.split('/').at(-1)}${expression.endsWith('$') ? '' : '*'}`;
}

/** Both cases of each letter, for -iname. */
function anyCase(name: string): string {
  const bothCases = (letter: string): string => `[${letter.toLowerCase()}${letter.toUpperCase()}]`;
  const [, stem = '', extension = ''] = /^([^.]*)(.*)$/s.exec(name) ?? [];
  return name.includes('[') || looksGenerated([name])
    ? name
    : stem.replace(/[a-z]/gi, bothCases) + extension.toLowerCase();
}

/** The glob, below a starting point, for tests that must all hold; null if they select nothing worth keeping. */
function globOfTests(tests: string[], depth: string): string | null {
  let folder = depth;
  let name = '*';
  for (const [index, test] of tests.entries()) {
    const value = (tests[index + 1] ?? '').slice(0, MAX_PATTERN_CHARS);
    if (/^(?:!|-not)$/.test(tests[index - 1] ?? '')) continue;
    if (test === '-empty' || (/^-x?type$/.test(test) && value === 'l')) return null;
    if (test === '-name') name = value;
    else if (test === '-iname') name = anyCase(value);
    else if (/^-i?regex$/.test(test)) name = globOfExpression(`${value.replace(/\$$/, '')}$`);
    else if (/^-i?(?:path|wholename)$/.test(test)) {
      const glob = value.replace(/^\.\//, '').replace(/^\*\/?/, '**/');
      if (!glob.endsWith('/*')) return glob;
      folder = `${glob.slice(0, -1)}**/`;
    }
  }
  return folder + name;
}

/** The lists of tests of which one must hold, up to the end of a group. What stands before `-prune -o` is left out. */
function alternativesOf(tests: Iterator<string>, nesting: number): string[][] {
  let earlier: string[][] = [];
  let current: string[][] = [[]];
  for (let next = tests.next(); !next.done && (next.value !== ')' || nesting === 0); next = tests.next()) {
    const last = current[0]?.at(-1) ?? '';
    if (/^-or?$/.test(next.value)) {
      if (last === '-prune') earlier = [];
      else earlier.push(...current);
      current = [[]];
    } else if (next.value === '(') {
      if (nesting >= MAX_NESTING) refuse('too-large', `${MAX_NESTING} levels of nesting`);
      const group = alternativesOf(tests, nesting + 1);
      // A group only narrows a search, so one that is excluded or too large is dropped.
      const isDropped = /^(?:!|-not)$/.test(last) || current.length * group.length > MAX_ALTERNATIVES;
      if (isDropped) for (const each of current) each.push('-true');
      else current = current.flatMap((each) => group.map((more) => [...each, ...more]));
    } else for (const each of current) each.push(next.value);
  }
  return [...earlier, ...current];
}

/** The globs that the tests ahead of an action select. */
export function selection(tests: string[], depth: string): string[] {
  return alternativesOf(tests.values(), 0).flatMap((each) => globOfTests(each, depth) ?? []);
}
