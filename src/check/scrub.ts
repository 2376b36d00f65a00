import path from 'node:path';
import { GIT_REDIRECTS } from '../git/git.ts';
import { isSecretVariable } from '../secrets/variables.ts';
import type { Env } from '../store/project.ts';
import type { CheckSpec } from './spec.ts';
import { joinPaths } from './toolchain.ts';

const HOST_OR_OWN = /^(?:CLAUDECODE$|AI_AGENT$|(?:CLAUDE|ANTHROPIC|CODEX|GEMINI|CURSOR|COPILOT|REALCHECK)_)/;

/** Each can load code into a tool, point it elsewhere, or change which tests run and what counts as failing. */
const STEERING: RegExp[] = [
  /^(?:BASH_ENV|SHELLOPTS|BASHOPTS|CDPATH|GLOBIGNORE|IFS|PS4|PROMPT_COMMAND|ZDOTDIR|PWD|OLDPWD|BASH_FUNC_.*|ZX_.*)$/,
  /^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)$/,
  /^(?:NODE_(?:OPTIONS|PATH|TEST_CONTEXT|V8_COVERAGE)|BUN_OPTIONS|MOCHA_OPTIONS|INIT_CWD|VITEST.*|JEST_WORKER_ID)$/,
  /^p?npm_(?:config|lifecycle|package|command|execpath|node_execpath)/i,
  /^(?:PYTHON(?:PATH|HOME|STARTUP|INSPECT|OPTIMIZE)|PYTEST_(?:ADDOPTS|PLUGINS|CURRENT_TEST))$/,
  /^(?:RUBYOPT|RUBYLIB|SPEC_OPTS|TESTOPTS|PERL5OPT|GOFLAGS|MAKEFLAGS|MFLAGS|GNUMAKEFLAGS|MAKEFILES)$/,
  /^(?:JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|JDK_JAVA_OPTIONS|MAVEN_ARGS|CARGO_TARGET_.*_RUNNER)$/,
  /^GIT_CONFIG_(?:PARAMETERS|COUNT|KEY_\d+|VALUE_\d+)$/,
  GIT_REDIRECTS,
];

function isSteering(name: string, value: string): boolean {
  // ENV names a start-up file for sh, but many projects use it for "test" or "dev".
  return name === 'ENV' ? value.includes('/') : STEERING.some((pattern) => pattern.test(name));
}

/** The check's environment, and the names of the secrets left out of it. */
export function scrubEnv(
  source: Env,
  { passEnv, toolchain }: Pick<CheckSpec, 'passEnv' | 'toolchain'>,
): { env: Env; droppedSecrets: string[] } {
  // Python trusts cached bytecode for an edit of the same size within a second, which would be a stale result.
  const env: Env = { PYTHONDONTWRITEBYTECODE: '1' };
  const droppedSecrets: string[] = [];
  for (const [name, value] of Object.entries(source)) {
    if (value === undefined) continue;
    if (passEnv.includes(name)) env[name] = value;
    else if (isSecretVariable(name, value)) droppedSecrets.push(name);
    else if (!HOST_OR_OWN.test(name) && !isSteering(name, value)) env[name] = value;
  }
  Object.assign(env, toolchain, { PATH: joinPaths(toolchain.PATH, source.PATH, path.dirname(process.execPath)) });
  if (!passEnv.includes('CI')) env.CI = 'true';
  return { env, droppedSecrets: droppedSecrets.sort() };
}
