import fs from 'node:fs';
import path from 'node:path';
import { git, tryGit } from '../../git/git.ts';
import { type Env, ensureStateDir, findUp, type Project } from '../../project/paths.ts';
import { HOUR, SECOND } from '../../system/duration.ts';
import { errorCode, UsageError } from '../../system/errors.ts';
import { isHeld, withLock } from '../../system/lock.ts';
import { sleepSync } from '../../system/stdio.ts';

const SHIP_WAIT_MS = 2 * HOUR;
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

/** Where ship works, and how it reports. */
export interface Workspace {
  project: Project;
  top: string;
  gitDir: string;
  objectsDir: string;
  env: Env;
  /** Shows one line of progress. */
  say(line: string): void;
}

export function openWorkspace(project: Project, env: Env, say: (line: string) => void): Workspace {
  const top = findUp(project.root, '.git');
  if (!top) throw new UsageError(`${project.root} is not in a git repository. Run "git init" and make a first commit.`);
  const [gitDir = '', objects = ''] = git(top, ['rev-parse', '--absolute-git-dir', '--git-path', 'objects']).split(
    '\n',
  );
  return { project, top, gitDir, objectsDir: path.resolve(top, objects), env, say };
}

export function headOf({ top }: Workspace): string {
  const { ok, stdout } = tryGit(top, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (!ok) throw new UsageError('This branch has no first commit to go back to. Make one with "git commit".');
  return stdout.trim();
}

export function isInHistory({ top }: Workspace, commit: string): boolean {
  return tryGit(top, ['merge-base', '--is-ancestor', commit, 'HEAD']).ok;
}

export function shortId(commit: string): string {
  return commit.slice(0, 7);
}

export function awaitIndex({ gitDir }: Workspace): void {
  const lock = path.join(gitDir, 'index.lock');
  for (let waited = 0; fs.existsSync(lock); waited += POLL_MS) {
    if (waited >= INDEX_WAIT_MS) {
      throw new UsageError(`${lock} exists. Wait for the other git process, or delete it if none runs, and try again.`);
    }
    sleepSync(POLL_MS);
  }
}

function operationInProgress({ top, gitDir }: Workspace): string | undefined {
  const input = Object.keys(OPERATION_REFS).join('\n');
  const answers = git(top, ['cat-file', '--batch-check=%(objecttype)'], { input: `${input}\n` }).split('\n');
  const byRef = Object.values(OPERATION_REFS).find((_, index) => answers[index] === 'commit');
  return byRef ?? Object.entries(OPERATION_FILES).find(([name]) => fs.existsSync(path.join(gitDir, name)))?.[1];
}

/** Refuses a repository in which a commit would be something other than one plain commit. */
export function requireQuietRepository(workspace: Workspace): void {
  const operation = operationInProgress(workspace);
  if (operation) throw new UsageError(`A git ${operation} is in progress. Finish or abort it, then try again.`);
  awaitIndex(workspace);
}

function lockFile({ gitDir }: Workspace): string {
  return path.join(gitDir, 'realcheck-ship.lock');
}

export function isShipping(workspace: Workspace): boolean {
  return isHeld(lockFile(workspace));
}

/** For the commands that ship starts: one that called ship in turn would wait for its own parent. */
export function nestingMark(workspace: Workspace): Env {
  return { REALCHECK_SHIPPING: lockFile(workspace) };
}

export function isNested(workspace: Workspace): boolean {
  return workspace.env.REALCHECK_SHIPPING === lockFile(workspace);
}

/** One ship, approval, restore or revert at a time in a working tree, whichever of its projects asks. */
export async function withShipLock<T>(workspace: Workspace, work: () => Promise<T>): Promise<T> {
  if (isNested(workspace)) {
    throw new UsageError('This call comes from a command or git hook that realcheck started. Remove it from there.');
  }
  try {
    fs.accessSync(workspace.gitDir, fs.constants.W_OK);
  } catch (error) {
    throw new UsageError(
      `${workspace.gitDir} cannot be written (${errorCode(error)}). In an agent's sandbox, arm the run with --ship: the Stop hook then commits.`,
    );
  }
  if (isShipping(workspace)) workspace.say('Waiting for another ship in this repository to finish.');
  ensureStateDir(workspace.project);
  return withLock(lockFile(workspace), SHIP_WAIT_MS, work);
}

/** Paths from the repository's top become paths from the project's root. */
export function fromProjectRoot({ top, project }: Workspace, file: string): string {
  return path.relative(project.root, path.join(top, file)).split(path.sep).join('/');
}
