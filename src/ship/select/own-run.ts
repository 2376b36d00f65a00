import { hasObject } from '../../git/blobs.ts';
import { diffCommits, pathsOf } from '../../git/diff.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { fileState } from '../../git/tree.ts';
import { callingAgent } from '../../hosts/index.ts';
import { listRuns } from '../../run/list.ts';
import { isFinal, type Run, workRoot } from '../../run/schema.ts';
import { type RunName, selectRun } from '../../run/select.ts';
import type { Workspace } from '../workspace.ts';

function runsHere({ project }: Workspace): Run[] {
  const all = listRuns(project).runs.map(({ run }) => run);
  return all.filter((run) => workRoot(run) === project.root && run.state !== 'pending');
}

/** The run that a call names or means, if it worked in this tree. A person who names only files means none. */
export function findNamedRun({ project }: Workspace, name: RunName, namesPaths: boolean): Run | null {
  if (namesPaths && !name.run && !name.session && !callingAgent(process.env)?.session) return null;
  const run = selectRun(project, name, process.env)?.run;
  return run && workRoot(run) === project.root ? run : null;
}

/** What has been committed since a run ended. Whatever is uncommitted in those files now came later. */
export function committedSince({ top }: Workspace, { headAtStop }: Run, head: string): Set<string> {
  const isKnown = headAtStop && hasObject(top, headAtStop);
  return new Set(isKnown ? pathsOf(diffCommits(top, headAtStop, head)) : []);
}

/**
 * The run whose work these files are, so that its check and its waivers apply: the one named, unless it has ended
 * and changed none of them; else the latest, if it has ended and changed them all.
 */
export function findOwnRun(workspace: Workspace, named: Run | null, files: string[], head: string): Run | null {
  const run = named ?? runsHere(workspace)[0];
  if (!run || !isFinal(run)) return named;
  const [changed, committed] = [new Set(run.changed), committedSince(workspace, run, head)];
  const others = new Set(run.changedByOthers);
  const isItsWork = (file: string): boolean =>
    changed.has(file) && !committed.has(file) && (named !== null || !others.has(file));
  return (named ? files.some(isItsWork) : files.every(isItsWork)) ? run : null;
}

/** The snapshot that knows whose uncommitted work the files held before: the own run's, else an unfinished one's. */
export function snapshotFor(workspace: Workspace, own: Run | null): string | null {
  if (own) return own.snapshot;
  const [latest] = runsHere(workspace);
  return latest && !isFinal(latest) ? latest.snapshot : null;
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
