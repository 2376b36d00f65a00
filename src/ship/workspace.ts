import fs from 'node:fs';
import path from 'node:path';
import { timeLeftMs } from '../check/deadline.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { type Env, ensureStateDir, type Project } from '../project/paths.ts';
import { HOUR } from '../system/duration.ts';
import { errorCode, UsageError } from '../system/errors.ts';
import { isHeld, withLock } from '../system/lock.ts';

const SHIP_WAIT_MS = 2 * HOUR;

/** Where ship works, and how it reports. */
export interface Workspace extends Repository {
  project: Project;
  /** Shows one line of progress. */
  say(line: string): void;
}

export function openWorkspace(project: Project, say: (line: string) => void): Workspace {
  return { ...openRepository(project.root), project, say };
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
  return process.env.REALCHECK_SHIPPING === lockFile(workspace);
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
  return withLock(lockFile(workspace), Math.min(SHIP_WAIT_MS, timeLeftMs()), work);
}

/** Paths from the repository's top become paths from the project's root. */
export function fromProjectRoot({ top, project }: Workspace, file: string): string {
  return path.relative(project.root, path.join(top, file)).split(path.sep).join('/');
}
