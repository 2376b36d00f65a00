import type { Snapshot } from '../git/snapshot.ts';
import { fileState } from '../git/tree.ts';
import { callingAgent } from '../hosts/index.ts';
import { listRuns } from '../run/list.ts';
import type { Run } from '../run/schema.ts';
import { selectRun } from '../run/select.ts';
import { diffCommits, pathsOf } from './repo/diff.ts';
import type { Workspace } from './repo/workspace.ts';

function runsHere({ project }: Workspace): Run[] {
  const all = listRuns(project).runs.map(({ run }) => run);
  return all.filter((run) => run.root === project.root && run.state !== 'pending');
}

/** The run whose work is being shipped. A person who names the files need not also say which run. */
export function findOwnRun(workspace: Workspace, session: string | undefined, namesPaths: boolean): Run | null {
  const { project, env } = workspace;
  if (namesPaths && !session && !callingAgent(env)?.session) return runsHere(workspace)[0] ?? null;
  const run = selectRun(project, session, env)?.run;
  return run?.root === project.root ? run : null;
}

/** Another session's run that was live in this working tree at the same time. Git cannot tell their edits apart. */
export function findRivalRun(workspace: Workspace, own: Run): Run | undefined {
  const endOf = (run: Run): number => Math.min(run.stoppedAt ?? Date.now(), run.deadline);
  return runsHere(workspace).find((run) => run.key !== own.key && run.armedAt < endOf(own) && own.armedAt < endOf(run));
}

/** Of these files, those that held someone's uncommitted work at arming, and have not been committed since. */
export function dirtyAtArming(top: string, { tree }: Snapshot, head: string, files: string[]): string[] {
  const dirty = files.filter((file) => fileState(tree, file));
  if (dirty.length === 0 || !tree.head) return dirty;
  const committed = new Set(pathsOf(diffCommits(top, tree.head, head)));
  return dirty.filter((file) => !committed.has(file));
}
