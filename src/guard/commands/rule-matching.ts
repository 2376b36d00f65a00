import { MAX_PATTERN_CHARS, matchesWildcard } from '../../shell/wildcard.ts';
import { type Call, refuseCall } from '../interpret/call.ts';
import { REFUSED_COMMANDS, type Rule } from '../rules.ts';
import { aimsAtTestData } from './test-data.ts';

const REHEARSAL = /^(?:--?dry-?run(?:=(?!false|none).*)?|--?help|--noop|--no-act|--pretend|--preview-only|-WhatIf)$/i;
/** Flags whose value picks a part of the project, so it is no subcommand even if it is called `deploy`. */
const SELECTOR = /^(?:-pl|--projects|--tests|--filter|--exclude-task|-x|--namespace|--name|--query|--workspace)$/;

function matchesChoice(choices: string, word: string): boolean {
  return word.length <= MAX_PATTERN_CHARS && choices.split('|').some((choice) => matchesWildcard(choice, word));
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

interface ToolRule {
  rule: Rule;
  subcommand: string[];
  flags: string[];
}

export function toolRulesOf(program: string): ToolRule[] {
  return Object.entries(REFUSED_COMMANDS).flatMap(([rule, patterns]) =>
    patterns
      .filter((pattern) => pattern.includes(program))
      .flatMap((pattern) => {
        const [programs = '', ...terms] = pattern.split(' ');
        const flags = terms.filter((term) => /^[-!@]/.test(term));
        const subcommand = terms.filter((term) => !flags.includes(term));
        return programs.split('|').includes(program) ? { rule: rule as Rule, subcommand, flags } : [];
      }),
  );
}

export function matchesRule({ subcommand, flags }: ToolRule, given: string[], { scope }: Call): boolean {
  // A comma ends a task in a list, as in `mix do a, b`.
  const args = given.map((arg) => arg.replace(/,$/, ''));
  const holds = (flag: string): boolean => {
    if (flag.startsWith('@')) return flag.slice(1) === scope.inspection.context.as;
    return flag.startsWith('!') ? !hasFlag(flag.slice(1), args) : hasFlag(flag, args);
  };
  const words = args.filter((_, index) => !SELECTOR.test(args[index - 1] ?? '') && !SELECTOR.test(args[index] ?? ''));
  return hasSubcommand(subcommand, words) && flags.every(holds);
}

export function isRehearsal(args: string[]): boolean {
  return args.some((arg) => REHEARSAL.test(arg)) || /^(?:help\b|(?:-h|--version)$)/.test(args.slice(0, 2).join(' '));
}

export function applyToolRules(call: Call, rules: ToolRule[]): void {
  const broken = rules.find((each) => matchesRule(each, call.args, call) && !aimsAtTestData(each.rule, call));
  const isOwnMachine = broken?.rule === 'system' && call.scope.machine.kind === 'container';
  if (broken && !isOwnMachine && !isRehearsal(call.args)) refuseCall(broken.rule, call);
}
