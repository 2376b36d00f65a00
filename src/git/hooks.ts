import fs from 'node:fs';
import path from 'node:path';
import { listDir } from '../system/files.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

/** The mode alone would not show a disk that is mounted `noexec`. */
function canBeStarted(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The path of each hook that git would run, by its name. */
export function findHooks({ top }: Repository): Map<string, string> {
  const dir = path.resolve(top, git(top, ['rev-parse', '--git-path', 'hooks']).replace(/\n$/, ''));
  const hooks = listDir(dir).map((name) => [name, path.join(dir, name)] as const);
  return new Map(hooks.filter(([name, file]) => !name.includes('.') && canBeStarted(file)));
}

function relayFolder({ gitDir }: Repository): string {
  return path.join(gitDir, 'realcheck-hooks');
}

export function removeHookRelays(repository: Repository): void {
  fs.rmSync(relayFolder(repository), { recursive: true, force: true });
}

/** A way to start git, and the hook that it leaves for the caller to run. */
export interface HookedGit {
  words: string[];
  postCommit?: string;
}

/**
 * Git runs post-commit before it returns, which can take minutes, and all that time the user's index would lag behind
 * the branch. No flag skips that hook alone, so git gets a folder in which each of the others starts the real one.
 */
export async function withoutPostCommit<T>(repository: Repository, work: (git: HookedGit) => Promise<T>): Promise<T> {
  const hooks = findHooks(repository);
  const postCommit = hooks.get('post-commit');
  if (!postCommit) return work({ words: ['git'] });
  const dir = relayFolder(repository);
  removeHookRelays(repository);
  fs.mkdirSync(dir);
  try {
    // `git -c` reaches hooks through this variable, and a hook manager must find its own folder there.
    const settings = `GIT_CONFIG_PARAMETERS=${shellQuote(process.env.GIT_CONFIG_PARAMETERS ?? '')}`;
    for (const [name, file] of hooks) {
      const script = `#!/bin/sh\nexport ${settings}\nexec ${shellQuote(file)} "$@"\n`;
      fs.writeFileSync(path.join(dir, name), name === 'post-commit' ? '#!/bin/sh\n' : script, { mode: 0o700 });
    }
    // On a disk that starts no programs, git would skip every hook.
    const canRun = canBeStarted(path.join(dir, 'post-commit'));
    return await work(canRun ? { words: ['git', '-c', `core.hooksPath=${dir}`], postCommit } : { words: ['git'] });
  } finally {
    removeHookRelays(repository);
  }
}
