import { spawnSync } from 'node:child_process';
import type { Env } from '../project/paths.ts';
import { UsageError } from '../system/errors.ts';

/** Inherited from a git hook or an alias, these would point git at another repository or index. */
export const GIT_REDIRECTS: RegExp =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|EXTERNAL_DIFF|DIFF_OPTS|\w+_PATHSPECS)$/;

export interface GitOptions {
  input?: string | Buffer;
  /** Added to the inherited variables. */
  env?: Env;
}

export function gitEnv(): Env {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !GIT_REDIRECTS.test(name)));
}

function spawnGit(cwd: string, args: string[], options: GitOptions): { ok: boolean; bytes: Buffer; stderr: string } {
  const result = spawnSync('git', args, {
    cwd,
    // Without optional locks, reading never rewrites the user's index.
    env: { ...gitEnv(), GIT_OPTIONAL_LOCKS: '0', ...options.env },
    input: options.input,
    stdio: [options.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  });
  const stderr = result.stderr?.toString() ?? `it could not start in ${cwd}. Check that git is on PATH.`;
  return { ok: result.status === 0, bytes: result.stdout ?? Buffer.alloc(0), stderr };
}

export function tryGit(
  cwd: string,
  args: string[],
  options: GitOptions = {},
): { ok: boolean; stdout: string; stderr: string } {
  const { ok, bytes, stderr } = spawnGit(cwd, args, options);
  return { ok, stdout: bytes.toString(), stderr };
}

export function gitBytes(cwd: string, args: string[], options: GitOptions = {}): Buffer {
  const { ok, bytes, stderr } = spawnGit(cwd, args, options);
  if (ok) return bytes;
  const verb = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  throw new UsageError(`git ${verb} failed: ${stderr.trim()}`);
}

/** Git's stdout, untrimmed. */
export function git(cwd: string, args: string[], options: GitOptions = {}): string {
  return gitBytes(cwd, args, options).toString();
}

export function isConfigOn(cwd: string, key: string): boolean {
  return tryGit(cwd, ['config', '--type=bool', key]).stdout.trim() === 'true';
}

/** The fields of `-z` output. */
export function splitNul(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

/** Input for `-z --stdin`. */
export function nulList(items: string[]): string {
  return items.map((item) => `${item}\0`).join('');
}
