import { SCRATCH } from '../../shell/marks.ts';
import { readOptions } from '../../shell/options.ts';
import { hasWildcard, MAX_PATTERN_CHARS } from '../../shell/wildcard.ts';
import { statOf } from '../../system/lenient-files.ts';
import type { Call, Handlers, Output } from '../interpret/call.ts';
import { resolveIn, spend } from '../interpret/scope.ts';
import { judgePath } from '../paths/judge.ts';
import { refuse } from '../verdict.ts';
import { looksGenerated } from '../vocabulary/names.ts';

// A search is never run. It stands for the globs that cover what it could find.

const MAX_NESTING = 64;
const MAX_ALTERNATIVES = 64;

/** The glob for the names that a plain regular expression finds. */
function globOfExpression(expression: string): string {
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

function find({ args, scope, start }: Call): Output {
  const words = args.filter((arg) => !/^-[HLPEx]$/.test(arg));
  const firstTest = words.findIndex((word) => /^[-(!]/.test(word));
  const named = firstTest < 0 ? words : words.slice(0, firstTest);
  const starts = named.length > 0 ? named : ['.'];
  const depth = words.join(' ').includes('-maxdepth 1 ') ? '' : '**/';
  const tests: string[] = [];
  const found = (): string[] => {
    const globs = alternativesOf(tests.values(), 0).flatMap((each) => globOfTests(each, depth) ?? []);
    spend(scope, tests.length + starts.length * globs.length);
    return starts.flatMap((dir) => globs.map((glob) => (glob.startsWith(`${dir}/`) ? glob : `${dir}/${glob}`)));
  };
  for (let index = named.length; index < words.length; index++) {
    const word = words[index] as string;
    if (word === '-delete') {
      for (const glob of found()) judgePath(scope, 'delete', glob);
    } else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const command: string[] = [];
      while (++index < words.length && !/^[;+]$/.test(words[index] ?? '')) command.push(words[index] as string);
      for (const glob of found()) start(command.map((part) => part.replaceAll('{}', () => glob)));
    } else tests.push(word);
  }
  return found().join('\n') || SCRATCH;
}

function fd({ args, start }: Call): Output {
  const at = args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  const options = readOptions(at < 0 ? args : args.slice(0, at), '-e --extension -t --type -E --exclude -d');
  const [pattern = '.*', dir = '.'] = options.operands;
  const name = options.has('-g --glob') ? pattern : globOfExpression(pattern === '.' ? '.*' : pattern);
  const [extension] = options.values('-e --extension');
  const glob = `${dir}/**/${extension ? `*.${extension}` : name}`;
  if (at >= 0) start([...args.slice(at + 1).filter((arg) => arg !== '{}'), glob]);
  return glob;
}

function grep({ args, stdin }: Call): Output {
  const options = readOptions(args, '-A -B -C -m -g -t --include --exclude --exclude-dir');
  const [pattern = '', ...places] = options.operands;
  if (options.has('-l -L --files-with-matches --files')) {
    const [name = '*'] = options.values('--include -g');
    return (places.length > 0 ? places : ['.']).map((dir) => (hasWildcard(dir) ? dir : `${dir}/**/${name}`)).join('\n');
  }
  if (places.length > 0 || options.has('-o -c')) return undefined;
  if (options.has('-v') || !stdin || stdin.includes('\n') || !/(?:^|\/)\*$/.test(stdin)) return stdin;
  // It narrows a listing of everything to the names that match.
  const choices = pattern
    .slice(0, MAX_PATTERN_CHARS)
    .replace(/^\((.*)\)$/, '$1')
    .split(/\\?\|/);
  return choices.map((choice) => stdin.slice(0, -1) + globOfExpression(choice)).join('\n');
}

/** Of a folder it prints bare names. */
function ls({ args, scope }: Call): string {
  const options = readOptions(args);
  const listed = options.operands.map((name) => {
    const stats = statOf(resolveIn(scope, name));
    if (hasWildcard(name) || options.has('-d') || stats?.isFile()) return name;
    return stats ? '*' : `${name}/*`;
  });
  return listed.join('\n') || '*';
}

export const FINDERS: Handlers = { ls, 'grep egrep rg ag': grep, 'find gfind': find, 'fd fdfind': fd };
