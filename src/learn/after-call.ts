import { sanitize } from '../output/sanitize.ts';
import { busHome, type NewEvent, record } from '../store/events.ts';
import type { Env, Project } from '../store/project.ts';
import { learnAndTell } from './catch-up.ts';
import { detect, stepsOfCall } from './detect.ts';
import { remember } from './follow-up.ts';
import { loadMemory } from './memory.ts';
import { failureSignature } from './signature.ts';

const REMINDED_KEPT = 10;
const ERROR_CHARS = 800;

async function storedError(output: string, env: Env): Promise<string> {
  const text = (await sanitize(output, env)).trim();
  return text.length <= ERROR_CHARS ? text : (await import('../output/excerpt.ts')).excerpt(text, ERROR_CHARS);
}

/** Hooks see edit tools, but not a script that rewrites a file, or a person in an editor. */
async function followsUnseenEdit(project: Project, env: Env, id: string, session: string): Promise<boolean> {
  const { recent, lessons } = loadMemory(busHome(project, env));
  const cluster = recent.find((each) => each.id === id);
  if (!cluster?.streak || cluster.ripe || !cluster.sessions.includes(session)) return false;
  if (lessons.some((lesson) => lesson.id === id)) return false;
  const { sourceEditedSince } = await import('./source-edits.ts');
  return sourceEditedSince(project, cluster.lastAt);
}

/** Records a result and learns from it. `output` is null unless the call failed. */
export async function recordAndLearn(
  project: Project,
  env: Env,
  before: NewEvent[],
  result: NewEvent,
  output: string | null,
): Promise<string | null> {
  const row = { ...result, error: output === null ? undefined : await storedError(output, env) };
  const failure = output === null ? null : detect({ ...row, at: '' }, 0);
  const signature = failure?.kind === 'failure' ? failureSignature(failure, stepsOfCall(failure.call)) : null;
  const session = failure?.call.session ?? '';
  const edited =
    signature?.nature === 'check' && (await followsUnseenEdit(project, env, signature.id, session).catch(() => false));
  await record(project, ...before, { ...row, afterEdit: edited || undefined });
  if (failure && !signature) return null;
  return learnAndTell(project, env, (active) => {
    const lesson = active.find(({ id, reminded }) => id === signature?.id && !reminded.includes(session));
    if (lesson) remember(lesson.reminded, session, REMINDED_KEPT);
    return lesson ? [lesson] : [];
  });
}
