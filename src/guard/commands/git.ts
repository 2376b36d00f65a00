import path from 'node:path';
import { STATE_DIR } from '../../project/paths.ts';
import { FROM_GIT, SCRATCH, UNKNOWN } from '../../shell/marks.ts';
import { type Options, readOptions } from '../../shell/options.ts';
import { hasWildcard } from '../../shell/wildcard.ts';
import { statOf } from '../../system/lenient-files.ts';
import { entryFor } from '../../system/patterns.ts';
import { type Call, type Output, refuseCall } from '../interpret/call.ts';
import { fork, isAgent, resolveIn, type Scope } from '../interpret/scope.ts';
import { judgePaths, noteCreated } from '../paths/judge.ts';
import { isLocalTemp } from '../paths/places.ts';
import { hasUntrackedHooks } from '../paths/protected.ts';
import { applyPatch } from './editors.ts';
import { cleanPaths, removeWorktree, restoreFiles } from './git-files.ts';
import { matchesRule, toolRulesOf } from './rule-matching.ts';

const GLOBAL_VALUES = '-C -c --git-dir --work-tree --namespace --exec-path';
const ABBREVIATED = ['--hard', '--force', '--delete', '--mirror', '--assume-unchanged', '--skip-worktree'];
const WHOLE_TREE = /^(?:\.\/?|:\/|\*)$/;
const VALUES: Record<string, string> = {
  checkout: '-b -B --orphan',
  switch: '-c -C',
  restore: '-s --source',
  clean: '-e --exclude',
  push: '-o --push-option',
  stash: '-m --message',
  tag: '-m -F',
  rebase: '-x --exec',
  worktree: '-b -B --reason',
  clone: '-b --branch --depth -c',
};

const HIDING_SETTING = /^core\.(?:excludesfile|ignorestat|worktree|fsmonitor)$/i;

/** A repository that a test made for itself may be reset at will. */
function isThrowaway(scope: Scope): boolean {
  if (scope.machine.kind === 'container') return scope.machine.mounts.length === 0;
  if (scope.cwd.startsWith(UNKNOWN)) return scope.origin !== null;
  if (scope.inspection.created.has(path.join(scope.cwd, '.git'))) return true;
  return isLocalTemp(scope, '.');
}

/** Git accepts any unambiguous start of a long flag. */
function spelledOut(arg: string): string {
  return (arg.length > 3 && ABBREVIATED.find((flag) => flag.startsWith(arg))) || arg;
}

function looksLikePath(name: string, scope: Scope): boolean {
  if (name === '') return false;
  if (hasWildcard(name) || /^(?::\/|\.\.?(?:\/|$))|\/$/.test(name)) return true;
  if (statOf(path.join(scope.inspection.context.root, '.git/refs/heads', name))?.isFile()) return false;
  const file = resolveIn(scope, name);
  return Boolean(statOf(/\.[a-z]{2,4}$/.test(name) ? path.dirname(file) : file));
}

function noteRepository(scope: Scope, subcommand: string, [first = '.', second]: string[]): void {
  const dir = subcommand === 'init' ? first : (second ?? path.basename(first, '.git'));
  noteCreated(scope, dir);
  if (resolveIn(scope, dir) !== scope.inspection.context.root) noteCreated(scope, path.join(dir, '.git'));
}

function namesPaths(options: Options, scope: Scope): boolean {
  if (options.has('--ours --theirs')) return !isAgent(scope);
  if (options.afterDashes) return options.afterDashes.length > 0;
  if (options.has('-b -B --orphan')) return false;
  const isPath = (name: string): boolean => looksLikePath(name, scope);
  return options.operands.length > 1 || options.operands.some(isPath) || options.has('-p --patch');
}

function clean(call: Call, options: Options): void {
  const { scope } = call;
  if (options.has('-n --dry-run')) return;
  const { as, root } = scope.inspection.context;
  const isWhole = options.operands.length === 0 || options.operands.some((name) => WHOLE_TREE.test(name));
  if (isWhole && !options.has('-X')) refuseCall('git-discard', call);
  if (isWhole && (as === 'agent' || statOf(path.join(root, STATE_DIR)))) refuseCall('run-state', call);
  cleanPaths(call, options, isWhole ? ['.'] : options.operands);
}

/** Until somebody commits what `init` wrote, it is among the untracked files. */
function stashesHooks(scope: Scope, { has, operands, afterDashes }: Options): boolean {
  const [action = 'push', ...named] = afterDashes ? ['push', ...afterDashes] : operands;
  const takesAll = action === 'save' || (action === 'push' && named.every((name) => WHOLE_TREE.test(name)));
  return isAgent(scope) && has('-u --include-untracked') && takesAll && hasUntrackedHooks(scope);
}

/** The subcommands whose harm depends on the paths or settings that they name. */
function judgeOperands(call: Call, subcommand: string, options: Options): void {
  const { scope } = call;
  const { operands, afterDashes } = options;
  if (subcommand === 'checkout' && namesPaths(options, scope)) {
    const startsWithCommit = operands.length > 1 && !looksLikePath(operands[0] ?? '', scope);
    restoreFiles(call, options, afterDashes ?? operands.slice(startsWithCommit ? 1 : 0));
  }
  if (subcommand === 'restore' && (options.has('-W --worktree') || !options.has('-S --staged')))
    restoreFiles(call, options, operands);
  if (subcommand === 'worktree' && operands[0] === 'add') noteCreated(scope, operands[1] ?? '.');
  if (subcommand === 'worktree' && operands[0] === 'remove') removeWorktree(call, options);
  if (subcommand === 'stash' && /^(?:pop|apply)$/.test(operands[0] ?? '')) scope.inspection.unstashed = true;
  if (subcommand === 'clean') clean(call, options);
  if (subcommand === 'stash' && stashesHooks(scope, options)) refuseCall('stashes-hooks', call);
  const hides = subcommand === 'config' && HIDING_SETTING.test(operands.at(-2) ?? '') && operands.at(-1) !== 'false';
  if (hides && isAgent(scope)) refuseCall('hide-changes', call);
  // Once git tracks the state, a stash or a change of branch takes it away.
  if (subcommand === 'add' && options.has('-f --force')) judgePaths(scope, 'append', operands);
  if (subcommand === 'mv' && !options.has('-n --dry-run')) call.start(['mv', '--', ...operands], scope);
  if (subcommand === 'rm' && !options.has('--cached -n --dry-run')) judgePaths(scope, 'delete', operands);
}

function innerCommand(subcommand: string, args: string[], options: Options): string | undefined {
  if (subcommand === 'rebase') return options.values('-x --exec')[0];
  const runsRest =
    (subcommand === 'submodule' && args.includes('foreach')) || (subcommand === 'bisect' && args[0] === 'run');
  if (!runsRest) return undefined;
  const rest = args.slice(args.findIndex((arg) => arg === 'foreach' || arg === 'run') + 1);
  return readOptions(rest, '', true).operands.join(' ');
}

function printed(subcommand: string, options: Options, scope: Scope): Output {
  if (subcommand === 'rev-parse' && options.has('--show-toplevel')) return scope.inspection.context.root;
  if (subcommand === 'diff' && options.has('--name-only')) return '**/*';
  const named = options.operands.filter((name) => name !== 'HEAD');
  if (subcommand === 'diff' && named.length > 0 && named.every((name) => statOf(resolveIn(scope, name))))
    return named.map((name) => `--- a/${name}\n${UNKNOWN}\n`).join('');
  const showsFile = /^(?:show|cat-file)$/.test(subcommand) && options.operands.some((name) => name.includes(':'));
  if (showsFile || subcommand === 'diff' || subcommand === 'archive') return FROM_GIT;
  if (subcommand !== 'ls-files') return undefined;
  if (options.has('-i --ignored -d --deleted') && !options.has('-o --others')) return SCRATCH;
  return options.operands.map((name) => (hasWildcard(name) ? `**/${name}` : `${name}/**/*`)).join('\n') || '**/*';
}

export function git(outer: Call): Output {
  const global = readOptions(outer.args, GLOBAL_VALUES, true);
  const [subcommand = '', ...args] = global.operands;
  const scope = fork(outer.scope);
  for (const dir of global.values('-C --work-tree')) scope.cwd = resolveIn(scope, dir);
  const call = { ...outer, scope };
  const options = readOptions(args.map(spelledOut), entryFor(VALUES, subcommand));
  if (options.has('--help')) return undefined;

  const alias = global.values('-c').find((setting) => setting.startsWith(`alias.${subcommand}=`));
  const meaning = alias?.slice(alias.indexOf('=') + 1).replace(/^(!)?/, (bang) => (bang ? '' : 'git '));
  const inner = meaning ? [meaning, ...args].join(' ') : innerCommand(subcommand, args, options);
  if (inner) call.shell(inner, scope);
  if (subcommand === 'init' || subcommand === 'clone') noteRepository(scope, subcommand, options.operands);
  if (subcommand === 'apply') applyPatch(call);

  const words = [subcommand, ...options.operands, ...options.flags];
  const broken = toolRulesOf('git').find((each) => matchesRule(each, words, call));
  if (broken && (broken.rule === 'git-force-push' || !isThrowaway(scope))) refuseCall(broken.rule, call);
  if (!isThrowaway(scope)) judgeOperands(call, subcommand, options);
  return printed(subcommand, options, scope);
}
