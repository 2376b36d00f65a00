import fs from 'node:fs';
import path from 'node:path';
import { findUp } from '../project/paths.ts';
import { SECOND } from '../system/duration.ts';
import { UsageError } from '../system/errors.ts';
import { sleepSync } from '../system/stdio.ts';
import { git, tryGit } from './git.ts';

/** An editor's own `git status` holds the index for a moment. */
const INDEX_WAIT_MS = SECOND;
const POLL_MS = 25;

/** Git is asked for these, since a reftable repository keeps refs in no file of their own. */
const OPERATION_REFS: Record<string, string> = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};
const OPERATION_FILES: Record<string, string> = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  sequencer: 'cherry-pick or revert',
  BISECT_LOG: 'bisect',
};

export interface Repository {
  top: string;
  gitDir: string;
  objectsDir: string;
}

export function openRepository(dir: string): Repository {
  const top = findUp(dir, '.git');
  if (!top) throw new UsageError(`${dir} is not in a git repository. Run "git init" and make a first commit.`);
  const folders = git(top, ['rev-parse', '--absolute-git-dir', '--git-path', 'objects']);
  const [gitDir = '', objects = ''] = folders.split('\n');
  return { top, gitDir, objectsDir: path.resolve(top, objects) };
}

export function headOf({ top }: Repository): string {
  const { ok, stdout } = tryGit(top, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (!ok) throw new UsageError('This branch has no first commit to go back to. Make one with "git commit".');
  return stdout.trim();
}

/** Fails if another commit has landed since `from`. */
export function moveHead({ top }: Repository, { from, to }: { from: string; to: string }, why: string): void {
  git(top, ['update-ref', '-m', `realcheck: ${why}`, 'HEAD', to, from]);
}

export function isInHistory({ top }: Repository, commit: string): boolean {
  return tryGit(top, ['merge-base', '--is-ancestor', commit, 'HEAD']).ok;
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

export function awaitIndex({ gitDir }: Repository): void {
  const lock = path.join(gitDir, 'index.lock');
  for (let waited = 0; fs.existsSync(lock); waited += POLL_MS) {
    if (waited >= INDEX_WAIT_MS) {
      throw new UsageError(`${lock} exists. Wait for the other git process, or delete it if none runs, and try again.`);
    }
    sleepSync(POLL_MS);
  }
}

function operationInProgress({ top, gitDir }: Repository): string | undefined {
  const input = Object.keys(OPERATION_REFS).join('\n');
  const answers = git(top, ['cat-file', '--batch-check=%(objecttype)'], { input: `${input}\n` }).split('\n');
  const byRef = Object.values(OPERATION_REFS).find((_, index) => answers[index] === 'commit');
  return byRef ?? Object.entries(OPERATION_FILES).find(([name]) => fs.existsSync(path.join(gitDir, name)))?.[1];
}

/** Refuses a repository in which a commit would be something other than one plain commit. */
export function requireQuietRepository(repository: Repository): void {
  const operation = operationInProgress(repository);
  if (operation) throw new UsageError(`A git ${operation} is in progress. Finish or abort it, then try again.`);
  awaitIndex(repository);
}
