import type { Call, Handlers, Output } from '../interpret/call.ts';
import { readOptions } from '../interpret/options.ts';
import { fork, resolveIn } from '../interpret/scope.ts';
import { assignFromText } from '../interpret/variables.ts';
import { LAUNCHERS, type Wrapper } from '../rules/wrappers.ts';
import { refuseTypedInput } from './shells.ts';
import { loadDatabaseSettings } from './test-settings.ts';

/** Inspects the program that a wrapper starts, in the folder and with the variables that it would get. */
export function unwrap(call: Call, wrapper: Wrapper, args = call.args): Output {
  const { values = '', chdir = '', script = '', skip = 0, after } = wrapper;
  const allValues = `${values} ${chdir} ${script}`;
  // A lone dash is an option to `su` and `env`, and more can follow it.
  const outer = readOptions(args[0] === '-' ? args.slice(1) : args, allValues, true);
  if (after && !after.split(' ').includes(outer.operands[0] ?? '')) return undefined;
  const skipped = after ? skip + 1 : skip;
  const inner = readOptions(outer.operands.slice(after ? 1 : skipped), allValues, true);
  const given = (flags: string): string[] => [...outer.values(flags), ...inner.values(flags)];

  const scope = fork(call.scope);
  for (const dir of given(chdir)) scope.cwd = resolveIn(scope, dir);
  if (/^(?:dotenvx?|env-cmd)$/.test(call.program)) loadDatabaseSettings(scope, given('-e -f'));
  const [text] = given(script);
  if (text !== undefined) return call.shell(text, scope);
  const rest = after ? inner.operands.slice(skip) : inner.operands;
  const dashes = wrapper.dashes ? rest.indexOf('--') : -1;
  const words = rest.slice(dashes + 1);
  const start = words.findIndex((word) => word !== '-' && word !== '--' && !assignFromText(scope, word));
  const opensShell =
    /^(?:su|script|screen|tmux|nix-shell|chroot)$/.test(call.program) || outer.has('-i -s --login --shell');
  if (start < 0 && opensShell && call.program !== 'env' && !outer.has('-l --version')) refuseTypedInput(call);
  if (start < 0) return undefined;
  return wrapper.joins ? call.shell(words.slice(start).join(' '), scope) : call.start(words.slice(start), scope);
}

/** Each operand is a command line of its own. */
function runEach(call: Call): void {
  const { operands } = readOptions(call.args, '-n --names -c --prefix-colors -p --prefix -s --success -m -w -r');
  for (const line of operands) call.shell(line.replace(/^(npm|pnpm|yarn|bun):/, '$1 run '));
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
  'concurrently conc hyperfine start-server-and-test start-test': runEach,
};
for (const [names, wrapper] of Object.entries(LAUNCHERS)) WRAPPERS[names] = (call) => unwrap(call, wrapper);
