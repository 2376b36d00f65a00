import type { AndOr, Command, Statement, SyntaxNode } from 'unbash';
import { anyRunner, TEST_COMMANDS } from '../runners/runners.ts';
import { readOptions } from '../shell/options.ts';
import { isNegated, limitPassed, parseShell, wordsOf } from '../shell/parse.ts';
import { nearestPackage } from '../shell/tasks/package-scripts.ts';
import { programName, SHELL_NAMES } from '../shell/words.ts';
import { anyOf, isListed } from '../system/patterns.ts';
import { brief } from './verdict.ts';

/** Commands that check nothing, and in practice succeed. */
const BYSTANDERS =
  ': true echo printf sleep rm mkdir touch tee date pwd export unset set trap cd popd pushd kill pkill cat tail head';
const LAUNCHERS = /^(?:cd \S+ && |\w+=\S* |(?:uv|poetry|pipenv) run |bundle exec |npx |python3? -m |\.\/){0,6}/;
const TEST_RUNNER = new RegExp(
  String.raw`${LAUNCHERS.source}(?:(?:npm|pnpm|yarn|bun|make) (?:run )?test|${TEST_COMMANDS.join('|')})\b(?! --(?:version|clear))`,
);
const IGNORES_FAILURE = anyOf(anyRunner('ignoresFailures'), /^--exit-zero$/);
const FAILING_EXIT = /\bexit\b(?! 0)/;
const MAX_FOLLOWED = 8;

interface Shell {
  cwd: string;
  source: string;
  pipefail: boolean;
  errexit: boolean;
  /** A trap turns every ending into exit 0. */
  exitTrap?: true;
  depth: number;
  /** The package scripts that were read, shared by all shells so that each is read once. */
  seenScripts: Set<string>;
}

/** `fails`: a failure can become its status. `hides`: the first command whose failure cannot. */
interface Failures {
  fails: boolean;
  hides?: string | undefined;
}

const textOf = (node: SyntaxNode, shell: Shell): string => shell.source.slice(node.pos, node.end);

function swallowed(node: SyntaxNode, failures: Failures, shell: Shell): string | undefined {
  return failures.fails ? textOf(node, shell) : failures.hides;
}

function ofText(source: string, shell: Shell): Failures {
  if (shell.depth >= MAX_FOLLOWED || limitPassed(source)) return { fails: true };
  return ofList(parseShell(source).commands, { ...shell, source, depth: shell.depth + 1 });
}

function ofCommand(node: Command, shell: Shell): Failures {
  const [file = '', ...args] = wordsOf(node);
  const program = programName(file);
  const [first = '', second = ''] = args;
  if (program === 'set') {
    if (args.some((arg) => /^[-+][a-df-z]*e|^errexit$/.test(arg))) shell.errexit = first.startsWith('-');
    if (args.includes('pipefail')) shell.pipefail = first.startsWith('-');
  }
  if (!node.name) return { fails: /\$\(|`/.test(textOf(node, shell)) };
  if (program === 'trap' && /\bexit 0\b/.test(first) && /^(?:EXIT|ERR|0)$/.test(second)) shell.exitTrap = true;
  if (program === 'wait') return { fails: args.length > 0 };
  if (args.some((arg) => IGNORES_FAILURE.test(arg))) return { fails: false, hides: textOf(node, shell) };
  if (program === 'exit') return { fails: first !== '0' };
  if (isListed(SHELL_NAMES, program)) {
    const { has, operands } = readOptions(args, '-o', true);
    const settings = { pipefail: args.includes('pipefail'), errexit: has('-e') || args.includes('errexit') };
    if (has('-c')) return ofText(operands[0] ?? '', { ...shell, ...settings });
  }
  if (isListed('npm pnpm yarn', program) && args.length === (first === 'run' ? 2 : 1)) {
    const name = args.at(-1) ?? '';
    const script = shell.seenScripts.has(name) ? undefined : nearestPackage(shell.cwd)?.scripts.get(name);
    shell.seenScripts.add(name);
    if (script !== undefined) return ofText(script, { ...shell, pipefail: false, errexit: false });
  }
  // In another folder the scripts are another package's.
  if (program === 'cd') shell.cwd = '';
  return { fails: !isListed(BYSTANDERS, program) };
}

/** `|| failed=1`, where a later step reads the variable. */
function notesFailure(node: SyntaxNode, shell: Shell): boolean {
  const name = /^(?:\{ [^}]{0,200}; ?)?(\w+)\+?=/.exec(textOf(node, shell))?.[1];
  return name !== undefined && [`$${name}`, `\${${name}`].some((use) => shell.source.includes(use, node.end));
}

/** Nothing that follows `exit 1` can make up for it. */
function isFailingExit(node: SyntaxNode | undefined, shell: Shell): boolean {
  return node !== undefined && node.type !== 'Subshell' && FAILING_EXIT.test(textOf(node, shell));
}

function ofAndOr(node: AndOr, shell: Shell): Failures {
  let failures: Failures = { fails: false };
  for (const [index, command] of node.commands.entries()) {
    const next = ofNode(command, shell);
    if (node.operators[index - 1] !== '||')
      failures = { fails: failures.fails || next.fails, hides: failures.hides ?? next.hides };
    else if (notesFailure(command, shell)) failures = { fails: false };
    else if (!next.fails && !isFailingExit(node.commands[index - 1], shell)) {
      const left = shell.source.slice(node.pos, node.commands[index - 1]?.end);
      failures = { fails: false, hides: failures.fails ? left : failures.hides };
    }
  }
  return failures;
}

function ofList(statements: readonly Statement[], shell: Shell): Failures {
  let fails = false;
  let hides: string | undefined;
  for (const [index, { command, background }] of statements.entries()) {
    const failures = ofNode(command, shell);
    const text = textOf(command, shell);
    const next = statements[index + 1];
    const isLast = !next || textOf(next.command, shell) === 'exit';
    const counts = !background && !shell.exitTrap && (isLast || shell.errexit || FAILING_EXIT.test(text));
    const lost = counts ? failures.hides : swallowed(command, failures, shell);
    fails ||= counts && failures.fails;
    // A test run's result is what the check is for, so its loss outranks that of any other.
    if (lost !== undefined && (hides === undefined || TEST_RUNNER.test(lost))) hides = lost;
  }
  return { fails, hides };
}

function ofNode(node: SyntaxNode, shell: Shell): Failures {
  switch (node.type) {
    case 'Command':
      return ofCommand(node, shell);
    case 'AndOr':
      return ofAndOr(node, shell);
    case 'CompoundList':
      return ofList(node.commands, shell);
    case 'Subshell':
      return ofNode(node.body, { ...shell });
    case 'BraceGroup':
    case 'For':
      return ofNode(node.body, shell);
    case 'Redirected':
      return ofNode(node.command, shell);
    case 'Pipeline': {
      const stages = node.commands.map((command) => ofNode(command, { ...shell }));
      const [first] = node.commands;
      const counted = shell.pipefail ? stages : stages.slice(-1);
      const fails = counted.some((each) => each.fails) || isNegated(node);
      return { fails, hides: fails || !first ? undefined : swallowed(first, stages[0] as Failures, shell) };
    }
    case 'If': {
      const branches = [node.then, ...node.elif.map((each) => each.then), ...(node.else ? [node.else] : [])];
      if (branches.some((branch) => ofNode(branch, shell).fails)) return { fails: true };
      const clause = textOf(node.clause, shell);
      return { fails: false, hides: TEST_RUNNER.test(clause) ? clause : undefined };
    }
    default:
      return { fails: true };
  }
}

/** Why a check would pass although what it runs has failed, or null. Checks run under bash with pipefail. */
export function hiddenFailure(command: string, cwd: string): string | null {
  const shell = { cwd, source: '', pipefail: true, errexit: false, depth: 0, seenScripts: new Set<string>() };
  const { fails, hides } = ofText(command, shell);
  // A later step may judge the saved output or the status of a test run instead.
  const losesTests =
    hides !== undefined && TEST_RUNNER.test(hides) && !/[>|]/.test(hides) && !/\$\?|\bwait /.test(command);
  if (hides === undefined || (fails && !losesTests)) return null;
  return `it can exit 0 although \`${brief(hides)}\` fails. Join its steps with && and drop any "|| true".`;
}
