import { looksGenerated } from '../rules/names.ts';

export const MAX_PATTERN_CHARS = 256;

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

/** Excluded groups only narrow a search, so they are dropped; other groups are flattened. */
function withoutGroups(tests: string[]): string[] {
  let skipped = 0;
  return tests.filter((test, index) => {
    if (test === '(' && (skipped > 0 || /^(?:!|-not)$/.test(tests[index - 1] ?? ''))) skipped++;
    if (skipped === 0) return test !== '(' && test !== ')' && !(/^(?:!|-not)$/.test(test) && tests[index + 1] === '(');
    if (test === ')') skipped--;
    return false;
  });
}

/** The globs that the tests ahead of an action select. What stands before `-prune -o` is left out. */
export function selection(tests: string[], depth: string): string[] {
  let alternatives: string[][] = [[]];
  for (const test of withoutGroups(tests)) {
    const current = alternatives.at(-1) as string[];
    if (!/^-or?$/.test(test)) current.push(test);
    else if (current.at(-1) === '-prune') alternatives = [[]];
    else alternatives.push([]);
  }
  return alternatives.flatMap((each) => globOfTests(each, depth) ?? []);
}
