/** How a program that starts another is called. Lists are separated by spaces. */
export interface Wrapper {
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

export const LAUNCHERS: Record<string, Wrapper> = {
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
  uvx: { values: '--from --with -p --python' },
  'bundle bundler rbenv pyenv asdf volta fnm mise': { after: 'exec x run', dashes: true },
  devbox: { after: 'run' },
  direnv: { after: 'exec', skip: 1 },
  tmux: { after: 'new new-session new-window split-window', values: '-s -n -t -c', joins: true },
  screen: { values: '-S' },
};
