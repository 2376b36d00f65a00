import { callingAgents } from '../hosts/index.ts';
import type { Env, Project } from '../project/paths.ts';
import { UsageError } from '../system/errors.ts';
import { type ListedRun, listRuns } from './list.ts';
import { isFinal } from './schema.ts';

/** How a command names its run: by ID, by session, or not at all. */
export interface RunName {
  run?: string;
  session?: string;
}

/** The run with this ID, in any worktree, archived or not. */
export function findRun(project: Project, id: string): ListedRun {
  const { runs, problems } = listRuns(project);
  const found = runs.find(({ run }) => run.id === id);
  if (found) return found;
  const unread = problems.map((problem) => `\n${problem}`).join('');
  throw new UsageError(`There is no run ${id} in this project. "realcheck status" lists the runs.${unread}`);
}

/**
 * The run that a command means: the one named, else the calling agent's, else the only unfinished one, else the
 * newest. An agent never gets another session's run without naming it.
 */
export function selectRun(project: Project, { run: id, session }: RunName, env: Env): ListedRun | null {
  if (id !== undefined) return findRun(project, id);
  const { runs, problems } = listRuns(project);
  const current = runs.filter(({ archived }) => !archived);
  const keys = session ? [session] : callingAgents(env).flatMap((agent) => agent.session ?? []);
  const candidates = keys.length > 0 ? current.filter(({ run }) => keys.includes(run.key)) : current;
  const unfinished = candidates.filter(({ run }) => !isFinal(run));
  if (unfinished.length > 1) {
    const choices = unfinished.map(({ run }) => `\n  --run ${run.id}  (session ${run.session ?? 'pending'})`);
    throw new UsageError(`Several runs are unfinished. Name one with --session, or with:${choices.join('')}`);
  }
  const chosen = unfinished[0] ?? candidates[0];
  if (chosen) return chosen;
  const problem = problems.find((text) => keys.length === 0 || keys.some((key) => text.includes(`${key}.state`)));
  if (problem) throw new UsageError(problem);
  if (session) throw new UsageError(`Session ${session} has no run here. "realcheck status" lists the runs.`);
  return null;
}

export function requireRun(project: Project, name: RunName, env: Env): ListedRun {
  const chosen = selectRun(project, name, env);
  if (chosen) return chosen;
  throw new UsageError('There is no run for this session. "realcheck status" lists the runs; name one with --run.');
}
