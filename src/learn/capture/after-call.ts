import { busHome, type NewEvent, record } from '../../project/events/record.ts';
import type { Env, Project } from '../../project/paths.ts';
import { detect, stepsOfCall } from '../cluster/detect.ts';
import { tallyNewRows } from '../cluster/new-rows.ts';
import { failureSignature } from '../cluster/signature.ts';
import { learnAndTell } from '../lessons/catch-up.ts';
import { remember } from '../lessons/follow-up.ts';
import { loadMemory } from '../lessons/memory.ts';
import { REPEATS } from '../types.ts';

const REMINDED_KEPT = 10;

/** Hooks see edit tools, but not a script that rewrites a file, or a person in an editor. */
async function followsUnseenEdit(project: Project, home: string, id: string, session: string): Promise<boolean> {
  const memory = loadMemory(home);
  if (memory.lessons.some((lesson) => lesson.id === id)) return false;
  const cluster = tallyNewRows(project.root, home, memory, Date.now()).tally.clusters.get(id);
  if (!cluster?.streak || cluster.ripe || !cluster.sessions.includes(session)) return false;
  const { sourceEditedSince } = await import('./source-edits.ts');
  // The second failure may have been recorded without this look.
  const isThird = cluster.count === REPEATS - 1 && cluster.streak === cluster.count;
  return sourceEditedSince(project, isThird ? cluster.firstAt : cluster.lastAt);
}

/** Records a failed call, and returns its lesson unless the session has just been told it. */
export async function learnFromFailure(project: Project, env: Env, row: NewEvent): Promise<string | null> {
  const failure = detect({ ...row, at: '' }, 0);
  const signature = failure?.kind === 'failure' ? failureSignature(failure, stepsOfCall(failure.call)) : null;
  const session = failure?.call.session ?? '';
  const edited =
    signature?.nature === 'check' &&
    (await followsUnseenEdit(project, busHome(project, env), signature.id, session).catch(() => false));
  record(project, { ...row, afterEdit: edited || undefined });
  if (!signature) return null;
  return learnAndTell(project, env, (active) => {
    const lesson = active.find(({ id, reminded }) => id === signature.id && !reminded.includes(session));
    if (lesson) remember(lesson.reminded, session, REMINDED_KEPT);
    return lesson ? [lesson] : [];
  });
}
