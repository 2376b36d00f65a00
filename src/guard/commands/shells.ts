import path from 'node:path';
import { FROM_GIT, INLINE_FILE, TYPED, UNKNOWN } from '../../shell/marks.ts';
import { readOptions } from '../../shell/options.ts';
import { isShellScript, SHELL_NAMES } from '../../shell/words.ts';
import { type Call, type Handlers, type Output, refuseCall } from '../interpret/call.ts';
import { inputText, knownText } from '../interpret/redirect.ts';
import { followOnce, fork, resolveIn, type Scope } from '../interpret/scope.ts';

/** Build tools' own launchers and installed packages are known by their names, not read. */
const NOT_THE_PROJECTS = /(?:^|\/)(?:node_modules\/|(?:gradlew|mvnw|configure|activate|nvm\.sh)$)/;

/** A script that the command itself has just written is judged as strictly as the command. */
function originOf(scope: Scope, file: string): string | null {
  return file.startsWith(INLINE_FILE) || scope.inspection.written.has(resolveIn(scope, file)) ? scope.origin : file;
}

function scriptText(scope: Scope, file: string): string | undefined {
  return NOT_THE_PROJECTS.test(file) ? undefined : knownText(scope, file);
}

function followScript({ scope, shell }: Call, text: string, parameters: string[]): Output {
  const [file = ''] = parameters;
  const inner = fork(scope, { origin: originOf(scope, file), parameters, stopsOnError: false });
  return followOnce(scope, resolveIn(scope, file), () => shell(text, inner));
}

/** A program that no rule knows is read if it is a shell script, named by its path. */
export function followExecutable(call: Call): Output {
  if (!call.file.includes('/')) return undefined;
  const text = scriptText(call.scope, call.file);
  return text !== undefined && isShellScript(call.file, text)
    ? followScript(call, text, [call.file, ...call.args])
    : undefined;
}

/** For a program that is about to run its standard input. */
export function refuseTypedInput(call: Call): void {
  if (call.stdin === TYPED) refuseCall('typed-input', call);
}

function runShell(call: Call): Output {
  const { scope } = call;
  const options = readOptions(
    call.args.map((arg) => arg.replace(/^\+(?=[a-z]$)/, '-')),
    '-o -O --rcfile --init-file',
    true,
  );
  const [first, ...rest] = options.operands;
  if (options.has('-n --version --help')) return undefined;
  const inline = (text: string, parameters: string[]): Output =>
    call.shell(text, fork(scope, { parameters, stopsOnError: options.has('-e') }));
  if (options.has('-c')) return inline(first ?? '', rest.length > 0 ? rest : [call.program]);
  if (first === undefined || first === '-' || first === '/dev/stdin' || options.has('-s')) {
    refuseTypedInput(call);
    if ((call.stdin === UNKNOWN || call.stdin === FROM_GIT) && scope.origin === null)
      refuseCall('unreadable-script', call);
    return inline(inputText(call.stdin, scope) ?? '', [call.program, ...options.operands]);
  }
  if (path.basename(first) === 'realcheck') return call.start(options.operands);
  const text = scriptText(scope, first);
  return text === undefined ? call.start(options.operands) : followScript(call, text, options.operands);
}

function source({ args, scope, shell, start, stdin }: Call): void {
  const [file = '', ...rest] = args;
  if (path.basename(file) === 'realcheck') start([file, ...(rest.length > 0 ? rest : scope.parameters.slice(1))]);
  const text = file === '/dev/stdin' ? stdin : scriptText(scope, file);
  if (text === undefined) scope.unseenVariables = true;
  else {
    const { variables, functions } = scope;
    const inner = fork(scope, { variables, functions, origin: originOf(scope, file) });
    followOnce(scope, resolveIn(scope, file), () => shell(text, inner));
    scope.unseenVariables = inner.unseenVariables;
  }
}

/** Other shells are read as bash as far as that goes, so a syntax error in them is no finding. */
function runForeignShell(call: Call): void {
  const { program, args, scope, shell } = call;
  if (args.every((arg) => /^-[il]$/.test(arg))) refuseTypedInput(call);
  const at = args.findIndex((arg) => /^(?:\/\/?c|-c)$/i.test(arg));
  if (at >= 0) shell(args.slice(at + 1).join(' '), fork(scope, { origin: scope.origin ?? program }));
}

export const SHELLS: Handlers = {
  [SHELL_NAMES]: runShell,
  'source .': source,
  'at batch': ({ stdin, scope, shell }) => shell(inputText(stdin, scope) ?? ''),
  'fish csh tcsh cmd': runForeignShell,
};
