import { callingAgents } from '../hosts/index.ts';
import { UsageError } from '../store/errors.ts';
import type { Env, Project } from '../store/project.ts';
import { type ListedRun, listRuns } from './list.ts';
import { isFinal } from './schema.ts';

/**
 * The run that a command means: that of `--session`, else the calling agent's, else the only unfinished one, else
 * the newest. An agent never gets another session's run without naming it.
 */
export function selectRun(project: Project, session: string | undefined, env: Env): ListedRun | null {
  const { runs, problems } = listRuns(project);
  const current = runs.filter(({ archived }) => !archived);
  const keys = session ? [session] : callingAgents(env).flatMap((agent) => agent.session ?? []);
  const candidates = keys.length > 0 ? current.filter(({ run }) => keys.includes(run.key)) : current;
  const unfinished = candidates.filter(({ run }) => !isFinal(run));
  if (unfinished.length > 1) {
    const names = unfinished.map(({ run }) => run.key).join(', ');
    throw new UsageError(`Several runs are unfinished (${names}). Name one with --session.`);
  }
  const chosen = unfinished[0] ?? candidates[0];
  if (chosen) return chosen;
  const problem = problems.find((text) => keys.length === 0 || keys.some((key) => text.includes(`${key}.state`)));
  if (problem) throw new UsageError(problem);
  if (session) throw new UsageError(`Session ${session} has no run here. "realcheck status" lists the runs.`);
  return null;
}

export function requireRun(project: Project, session: string | undefined, env: Env): ListedRun {
  const chosen = selectRun(project, session, env);
  if (chosen) return chosen;
  throw new UsageError('There is no run for this session. "realcheck status" lists the runs; name one with --session.');
}
