import { TEST_NAME } from '../rules/names.ts';
import type { Rule } from '../rules/reasons.ts';
import { TOOL_RULES } from '../rules/tools.ts';
import { type Call, refuseCall } from '../shell/call.ts';

import { matchesWildcard } from '../shell/wildcard.ts';

const REHEARSAL =
  /^(?:--?dry-?run(?:=(?!false|none).*)?|--?help|--noop|--no-act|--pretend|--preview-only|-WhatIf|--version)$/i;
const ENVIRONMENT_NAMES = ['RAILS_ENV', 'NODE_ENV', 'MIX_ENV', 'APP_ENV', 'DATABASE_URL'];
const MAX_WORD_CHARS = 256;

function matchesChoice(choices: string, word: string): boolean {
  return word.length <= MAX_WORD_CHARS && choices.split('|').some((choice) => matchesWildcard(choice, word));
}

/** `-v` also matches within `-fv`, and `--all` matches `--all=true`. */
function hasFlag(choices: string, args: string[]): boolean {
  const letters = choices.split('|').flatMap((choice) => (/^-\w$/.test(choice) ? [choice.slice(1)] : []));
  return args.some(
    (arg, index) =>
      matchesChoice(choices, arg) ||
      (choices.includes('=') && matchesChoice(choices, `${arg}=${args[index + 1]}`)) ||
      (arg.startsWith('-') && !arg.endsWith('=false') && matchesChoice(choices, arg.split('=')[0] ?? '')) ||
      (/^-[a-zA-Z]{2,4}$/.test(arg) && letters.some((letter) => arg.includes(letter))),
  );
}

/** Flags may stand anywhere, and a word that follows one may be its value. */
function hasSubcommand(words: string[], args: string[]): boolean {
  let at = 0;
  let mayBeValue = false;
  for (const arg of args) {
    const skips = words[at] === '...';
    const wanted = words[skips ? at + 1 : at];
    if (wanted === undefined) return true;
    const isFlag = /^[-+]/.test(arg);
    if (!isFlag && matchesChoice(wanted, arg)) at += skips ? 2 : 1;
    else if (!isFlag && !mayBeValue && !skips) return false;
    mayBeValue = isFlag && !arg.includes('=');
  }
  return at >= words.length;
}

function matchesRule(pattern: string, { program, args }: Call): boolean {
  const [programs = '', ...terms] = pattern.split(' ');
  if (!programs.split('|').includes(program)) return false;
  const isCondition = (term: string): boolean => /^[-!]/.test(term);
  const holds = (term: string): boolean => (term.startsWith('!') ? !hasFlag(term.slice(1), args) : hasFlag(term, args));
  const subcommand = terms.filter((term) => !isCondition(term));
  return hasSubcommand(subcommand, args) && terms.filter(isCondition).every(holds);
}

/** Test suites reset their own databases and containers as a matter of course. */
export function namesTestData(words: string[]): boolean {
  return words.some((word) => TEST_NAME.test(word)) && !words.some((word) => /(?:^|[^a-z])prod/i.test(word));
}

/** A framework picks its database by a variable. Only one that the command sets counts: a test run's own would hide all. */
function aimsAtTestData(rule: Rule, { program, args, scope }: Call): boolean {
  if (rule !== 'database') return rule === 'volume' && !args.includes('prune') && namesTestData(args);
  const settings = /^(?:drop|pg_|m[yao]\w+(?:admin|restore))/.test(program) ? [] : ENVIRONMENT_NAMES;
  return namesTestData([...withoutUsers(args), ...settings.flatMap((name) => scope.variables[name] ?? [])]);
}

/** A user called `test` says nothing about the database. */
export function withoutUsers(args: string[]): string[] {
  return args.filter((_, index) => !/^(?:-[uUp]|--user(?:name)?)$/.test(args[index - 1] ?? ''));
}

export function applyToolRules(call: Call): void {
  for (const [rule, patterns] of Object.entries(TOOL_RULES) as [Rule, string[]][]) {
    if (!patterns.some((pattern) => pattern.includes(call.program) && matchesRule(pattern, call))) continue;
    const isRehearsal = call.args.some((arg) => REHEARSAL.test(arg) && (arg !== '--version' || call.args.length === 1));
    if (isRehearsal || call.args[0] === 'help' || call.args.join() === '-h') return;
    if (!aimsAtTestData(rule, call)) refuseCall(rule, call);
  }
}
