import { commandLinesOf, LAUNCHERS, type Launcher, LINE_RUNNERS, readLaunch } from '../../shell/launchers.ts';
import { readOptions } from '../../shell/options.ts';
import type { Call, Handlers, Output } from '../interpret/call.ts';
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

export const WRAPPERS: Handlers = {
  'command builtin': (call) => {
    const options = readOptions(call.args, '', true);
    const [name] = options.operands;
    if (options.has('-v -V')) return name;
    return call.start(options.operands, name === 'cd' ? call.scope : fork(call.scope));
  },
  nix: ({ args, start }) => {
    const at = args.findIndex((arg) => arg === '-c' || arg === '--command');
    return at < 0 ? undefined : start(args.slice(at + 1));
  },
  [LINE_RUNNERS]: ({ args, shell }) => {
    for (const line of commandLinesOf(args)) shell(line);
  },
};
for (const [names, launcher] of Object.entries(LAUNCHERS)) WRAPPERS[names] = (call) => unwrap(call, launcher);
