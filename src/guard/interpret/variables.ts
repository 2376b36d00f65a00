import path from 'node:path';
import { ALL_HOSTS } from '../../hosts/index.ts';
import { SCRATCH, UNKNOWN } from '../../shell/marks.ts';
import { isLocal, type Scope } from './scope.ts';

const SET_BY_THE_SHELL =
  /^(?:[$!?_-]|S?RANDOM|SECONDS|LINENO|E?UID|PPID|BASH\w*|OSTYPE|HOSTNAME|OPT(?:ARG|IND)|npm_\w+)$/;
const TEMP_FOLDERS = /^(?:TMPDIR|TMP|TEMP|RUNNER_TEMP)$/;
const PROJECT_FOLDERS = /^(?:GITHUB_WORKSPACE|CI_PROJECT_DIR|INIT_CWD)$/;

function fromEnvironment(scope: Scope, name: string): string | undefined {
  const { env, root, as } = scope.inspection.context;
  if (name === 'HOME' && !isLocal(scope)) return '/home/user';
  const value = env[name];
  if (typeof value === 'string') return value;
  if (name === 'HOME') return env.USERPROFILE ?? process.getBuiltinModule('node:os').homedir();
  if (name === 'CI' && as === 'check') return 'true';
  if (TEMP_FOLDERS.test(name)) return path.posix.dirname(SCRATCH);
  if (PROJECT_FOLDERS.test(name) || ALL_HOSTS.some((host) => host.projectVariable === name)) return root;
  return scope.unseenVariables || SET_BY_THE_SHELL.test(name) ? UNKNOWN : undefined;
}

/** A variable's elements: one for a plain variable, none when it is unset. */
export function elementsOf(scope: Scope, name: string): string[] {
  if (name === '@' || name === '*') return scope.parameters.slice(1);
  if (name === '#') return [String(scope.parameters.length - 1)];
  if (name === 'BASH_SOURCE') return scope.parameters.slice(0, 1);
  if (/^\d+$/.test(name)) return scope.parameters.slice(Number(name), Number(name) + 1);
  if (name === 'PWD') return [scope.cwd];
  if (name === 'OLDPWD') return [scope.earlierDirs.at(-1) ?? UNKNOWN];
  const assigned = scope.variables[name];
  if (assigned) return assigned;
  const inherited = fromEnvironment(scope, name);
  return inherited === undefined ? [] : [inherited];
}

export function variable(scope: Scope, name: string): string {
  return elementsOf(scope, name)[0] ?? '';
}

/** Applies `NAME=value`; false when the word is no assignment. */
export function assignFromText(scope: Scope, word: string): boolean {
  const name = /^([A-Za-z_]\w*)=/.exec(word)?.[1];
  if (name) scope.variables[name] = [word.slice(name.length + 1)];
  return name !== undefined;
}
