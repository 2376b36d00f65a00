import { TEST_NAME } from '../rules/names.ts';
import type { Rule } from '../rules/reasons.ts';
import { TOOL_RULES } from '../rules/tools.ts';
import { type Call, refuseCall } from '../shell/call.ts';
import { variable } from '../shell/variables.ts';
import { matchesWildcard } from '../shell/wildcard.ts';

const REHEARSAL =
  /^(?:--?dry-?run(?:=(?!false|none).*)?|--?help|--noop|--no-act|--pretend|--preview-only|-WhatIf|--version)$/i;
const ENVIRONMENT_NAMES = ['RAILS_ENV', 'NODE_ENV', 'MIX_ENV', 'APP_ENV', 'DATABASE_URL', 'PGDATABASE'];
const MAX_WORD_CHARS = 256;

function matchesChoice(choices: string, word: string): boolean {
  return word.length <= MAX_WORD_CHARS && choices.split('|').some((choice) => matchesWildcard(choice, word));
}

/** `-v` also matches within `-fv`, and `--all` matches `--all=true`. */
function hasFlag(choices: string, args: string[]): boolean {
  const letters = choices.split('|').flatMap((choice) => (/^-\w$/.test(choice) ? [choice.slice(1)] : []));
  return args.some(
    (arg) =>
      matchesChoice(choices, arg) ||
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
export function aimsAtTestData({ args, scope }: Call, names = args): boolean {
  const texts = [...names, ...ENVIRONMENT_NAMES.map((name) => variable(scope, name))];
  return texts.some((text) => TEST_NAME.test(text)) && !texts.some((text) => /(?:^|[^a-z])prod/i.test(text));
}

export function applyToolRules(call: Call): void {
  for (const [rule, patterns] of Object.entries(TOOL_RULES) as [Rule, string[]][]) {
    if (!patterns.some((pattern) => pattern.includes(call.program) && matchesRule(pattern, call))) continue;
    const isRehearsal = call.args.some((arg) => REHEARSAL.test(arg) && (arg !== '--version' || call.args.length === 1));
    if (isRehearsal || call.args[0] === 'help' || call.args.join() === '-h') return;
    if ((rule === 'database' || rule === 'volume') && aimsAtTestData(call)) continue;
    refuseCall(rule, call);
  }
}
