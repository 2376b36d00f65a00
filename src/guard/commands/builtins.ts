import { FILE_TEXT, SCRATCH, UNKNOWN } from '../../shell/marks.ts';
import { readOptions } from '../../shell/options.ts';
import { statOf } from '../../system/lenient-files.ts';
import type { Call, Handlers } from '../interpret/call.ts';
import { fork, isLocal, resolveIn, type Scope } from '../interpret/scope.ts';
import { assignFromText, variable } from '../interpret/variables.ts';

function mayFailToEnter(scope: Scope, dir: string): boolean {
  if (scope.origin !== null || !isLocal(scope) || scope.stopsOnError) return false;
  const isUncertain = dir.includes('*') || dir.includes(UNKNOWN) || dir.startsWith(SCRATCH);
  return !isUncertain && !scope.inspection.created.has(dir) && !statOf(dir);
}

function changeDirectory({ args, scope }: Call): string {
  const [target = variable(scope, 'HOME')] = readOptions(args).operands;
  const dir = target === '-' ? variable(scope, 'OLDPWD') : resolveIn(scope, target);
  scope.earlierDirs.push(scope.cwd);
  // After `cd missing;` the rest runs where it was.
  if (!mayFailToEnter(scope, dir)) scope.cwd = dir;
  return '';
}

function read({ args, scope, stdin }: Call): string {
  const options = readOptions(args, '-d -n -N -p -t -u -a');
  const names = [...options.operands, ...options.values('-a')];
  const line = names.length > 1 || stdin?.startsWith(FILE_TEXT) ? UNKNOWN : (stdin?.trim() ?? UNKNOWN);
  for (const name of names.length > 0 ? names : ['REPLY']) scope.variables[name] = [line];
  return '';
}

function set({ args, scope }: Call): string {
  if (args.some((arg) => /^-[a-df-z]*e|^errexit$/.test(arg))) scope.stopsOnError = true;
  if (args[0] === '--') scope.parameters = [scope.parameters[0] ?? '', ...args.slice(1)];
  return '';
}

export const BUILTINS: Handlers = {
  'cd pushd': changeDirectory,
  popd: ({ scope }) => {
    scope.cwd = scope.earlierDirs.pop() ?? scope.cwd;
    return '';
  },
  'read mapfile readarray': read,
  getopts: ({ args, scope }) => {
    scope.variables[args[1] ?? ''] = [scope.parameters.length > 1 ? UNKNOWN : ''];
  },
  set,
  shift: ({ args, scope }) => {
    scope.parameters = scope.parameters.toSpliced(1, Number(args[0] ?? 1));
    return '';
  },
  unset: ({ args, scope }) => {
    for (const name of args) scope.variables[name] = [];
    return '';
  },
  eval: ({ args, scope, shell }) => {
    if (args.join().includes(UNKNOWN)) scope.unseenVariables = true;
    const inner = fork(scope, { variables: scope.variables, functions: scope.functions });
    const output = shell(args.join(' '), inner);
    scope.cwd = inner.cwd;
    return output;
  },
  trap: ({ args, scope, shell }) => {
    const [action = ''] = readOptions(args).operands;
    // It runs later, when variables that are still unset may name the script's own temp files.
    const later = fork(scope, { unseenVariables: true, origin: scope.origin ?? 'a trap' });
    shell(action, later);
    return '';
  },
  alias: ({ args, shell }) => {
    for (const arg of args) if (arg.includes('=')) shell(arg.slice(arg.indexOf('=') + 1));
  },
  'export local declare readonly typeset': ({ args, scope }) => {
    // Plain assignments are made by the walk; these came out of an expansion.
    for (const arg of args) if (!assignFromText(scope, arg) && arg.includes(UNKNOWN)) scope.unseenVariables = true;
    return '';
  },
  ': true false test [ exit return sleep wait': () => '',
};
