import { isListed } from '../system/patterns.ts';
import { type Options, readOptions } from './options.ts';

/** How a program that starts another is called. Lists are separated by spaces. */
export interface Launcher {
  /** The subcommands with which it does so. */
  after?: string;
  /** Its flags that take a value. */
  values?: string;
  /** Its flags that name the working folder. */
  chdir?: string;
  /** Its flags that take shell text. */
  script?: string;
  /** How many operands of its own come first. */
  skip?: number;
  /** The command follows `--`, if there is one. */
  dashes?: true;
  /** It hands its operands to a shell as one line. */
  joins?: true;
}

export const LAUNCHERS: Record<string, Launcher> = {
  'sudo doas pkexec run0': { values: '-u -g -h -p -C -U -r -t --user --group', chdir: '-D --chdir' },
  'su runuser': { values: '-u -s -g', script: '-c --command', skip: 1 },
  env: { values: '-u --unset', chdir: '-C --chdir', script: '-S --split-string' },
  'nohup setsid unbuffer chronic caffeinate busybox toybox shx cross-env corepack fakeroot noglob nocorrect winpty wsl':
    {},
  'exec time': { values: '-a -f -o' },
  'nice ionice stdbuf': { values: '-n -c -i -o -e' },
  'timeout gtimeout': { values: '-s -k --signal --kill-after', skip: 1 },
  'chroot taskset chrt gosu su-exec faketime repeat': { skip: 1 },
  'flock script': { values: '-w -E', script: '-c --command', skip: 1 },
  'strace ltrace valgrind unshare nsenter systemd-run firejail': { values: '-o -e -p -t' },
  'xvfb-run': { values: '-s -n -e -f --server-args' },
  'watch cross-env-shell': { values: '-n --interval', joins: true },
  'nix-shell': { values: '-p', script: '--run --command' },
  nodemon: { values: '-w --watch -e --ext', script: '-x --exec' },
  'dotenv dotenvx env-cmd doppler op aws-vault infisical retry watchexec': { values: '-e -f -c -v', dashes: true },
  'c8 nyc': { values: '-r --reporter -x --exclude -n --include' },
  'uv poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba': {
    after: 'run',
    values: '-n --name -p --python --with --extra --group --project --env-file -e',
    chdir: '--directory --cwd',
  },
  'npx pnpx bunx': { values: '-p --package --workspace -w', script: '-c --call' },
  uvx: { values: '--from --with -p --python' },
  'bundle bundler rbenv pyenv asdf volta fnm mise': { after: 'exec x run', dashes: true },
  devbox: { after: 'run' },
  direnv: { after: 'exec', skip: 1 },
  tmux: { after: 'new new-session new-window split-window', values: '-s -n -t -c', joins: true },
  screen: { values: '-S' },
};

interface Launch {
  /** The launcher's own flags. */
  options: Pick<Options, 'has' | 'values'>;
  dirs: string[];
  /** `NAME=value` words before the program. */
  assignments: string[];
  words: string[];
  /** Set if a shell runs it. */
  text: string | undefined;
}

/** What a launcher starts. Null if it is called with another subcommand. */
export function readLaunch(launcher: Launcher, args: string[]): Launch | null {
  const { values = '', chdir = '', script = '', skip = 0, after } = launcher;
  const valued = `${values} ${chdir} ${script}`;
  // A lone dash is an option to `su` and `env`, and more can follow it.
  const outer = readOptions(args[0] === '-' ? args.slice(1) : args, valued, true);
  if (after && !isListed(after, outer.operands[0] ?? '')) return null;
  const inner = readOptions(outer.operands.slice(after ? 1 : skip), valued, true);
  const given = (flags: string): string[] => [...outer.values(flags), ...inner.values(flags)];
  const operands = after ? inner.operands.slice(skip) : inner.operands;
  const rest = operands.slice(launcher.dashes ? operands.indexOf('--') + 1 : 0);
  const start = [...rest, ''].findIndex((word) => !/^(?:--?$|[A-Za-z_]\w*=)/.test(word));
  const words = rest.slice(start);
  const text = given(script)[0] ?? (launcher.joins ? words.join(' ') : undefined);
  return {
    options: { has: outer.has, values: given },
    dirs: given(chdir),
    assignments: rest.slice(0, start),
    words,
    text,
  };
}

/** Programs of which each operand is a command line, or the name of a package script. */
export const LINE_RUNNERS = 'concurrently conc hyperfine start-server-and-test start-test';

export function commandLinesOf(args: string[]): string[] {
  const { operands } = readOptions(args, '-n --names -c --prefix-colors -p --prefix -s --success -m -w -r');
  return operands.map((line) =>
    line.replace(/^(npm|pnpm|yarn|bun):/, '$1 run ').replace(/^[a-z][\w-]*:[\w:-]+$/, 'npm run $&'),
  );
}
