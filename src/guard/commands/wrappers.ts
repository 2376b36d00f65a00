import { commandLinesOf, LAUNCHERS, type Launcher, LINE_RUNNERS, readLaunch } from '../../shell/launchers.ts';
import { UNKNOWN } from '../../shell/marks.ts';
import { readOptions } from '../../shell/options.ts';
import type { Call, Handlers, Output } from '../interpret/call.ts';
import { inputText } from '../interpret/redirect.ts';
import { fork, resolveIn } from '../interpret/scope.ts';
import { assignFromText } from '../interpret/variables.ts';
import { refuseTypedInput } from './shells.ts';
import { loadDatabaseSettings } from './test-settings.ts';

/** Inspects the program that a launcher starts, in the folder and with the variables that it would get. */
function unwrap(call: Call, launcher: Launcher): Output {
  const launch = readLaunch(launcher, call.args);
  if (!launch) return undefined;
  const { options, words, text } = launch;
  const scope = fork(call.scope);
  for (const dir of launch.dirs) scope.cwd = resolveIn(scope, dir);
  if (/^(?:dotenvx?|env-cmd)$/.test(call.program)) loadDatabaseSettings(scope, options.values('-e -f'));
  for (const assignment of launch.assignments) assignFromText(scope, assignment);
  if (text) return call.shell(text, scope);
  const opensShell =
    /^(?:su|script|screen|tmux|nix-shell|chroot)$/.test(call.program) || options.has('-i -s --login --shell');
  if (words.length === 0 && opensShell && call.program !== 'env' && !options.has('-l --version'))
    refuseTypedInput(call);
  return call.start(words, scope);
}

function inputItems({ stdin, scope }: Call, byLine: boolean): string[] {
  return (inputText(stdin, scope) ?? UNKNOWN).split(byLine ? '\n' : /\s+/).filter(Boolean);
}

function startForEach(call: Call, command: string[], items: string[], slot: string | undefined): void {
  if (!slot) call.start([...command, ...items]);
  else for (const item of new Set(items)) call.start(command.map((word) => word.replaceAll(slot, () => item)));
}

function xargs(call: Call): Output {
  const options = readOptions(call.args, '-I -J -n -P -L -d -E -s -a --max-args --max-procs --arg-file', true);
  if (options.operands.length === 0) return call.stdin;
  const slot = options.values('-I -J --replace')[0] ?? (options.has('-i --replace') ? '{}' : undefined);
  startForEach(call, options.operands, inputItems(call, slot !== undefined), slot);
  return undefined;
}

function parallel(call: Call): void {
  const { operands } = readOptions(call.args, '-j -n -N --jobs --halt', true);
  const at = operands.indexOf(':::');
  const template = (at < 0 ? operands : operands.slice(0, at)).join(' ');
  for (const item of new Set(at < 0 ? inputItems(call, true) : operands.slice(at + 1))) {
    call.shell(template.includes('{}') ? template.replaceAll('{}', () => item) : `${template} ${item}`);
  }
}

export const WRAPPERS: Handlers = {
  'command builtin': (call) => {
    const options = readOptions(call.args, '', true);
    const [name] = options.operands;
    if (options.has('-v -V')) return name;
    return call.start(options.operands, name === 'cd' ? call.scope : fork(call.scope));
  },
  xargs,
  parallel,
  nix: ({ args, start }) => {
    const at = args.findIndex((arg) => arg === '-c' || arg === '--command');
    return at < 0 ? undefined : start(args.slice(at + 1));
  },
  [LINE_RUNNERS]: ({ args, shell }) => {
    for (const line of commandLinesOf(args)) shell(line);
  },
};
for (const [names, launcher] of Object.entries(LAUNCHERS)) WRAPPERS[names] = (call) => unwrap(call, launcher);
