import path from 'node:path';
import { readStatus } from '../../git/status.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import { excerpt } from '../../output/excerpt.ts';
import { sanitize } from '../../output/sanitize.ts';
import { busHome, type NewEvent, record } from '../../project/events/record.ts';
import { type Env, findUp, type Project } from '../../project/paths.ts';
import { knownSecrets } from '../../secrets/project-files.ts';
import { linkStatOf, orAbsent } from '../../system/lenient-files.ts';
import { signatureIn } from '../cluster/cluster.ts';
import { detect, type Failure } from '../cluster/detect.ts';
import { learnAndTell, tallyNewRows } from '../lessons/catch-up.ts';
import { remember } from '../lessons/follow-up.ts';
import { loadMemory } from '../lessons/memory.ts';
import { isLoopEnabled } from '../schedule.ts';
import { ERROR_CHARS } from '../types.ts';

const REMINDED_KEPT = 10;

/** Only source counts: a check may write reports and logs of its own. */
function sourceEditedSince(project: Project, time: number): boolean {
  const top = findUp(project.root, '.git');
  if (!top) return false;
  const editedAt = (file: string): number => linkStatOf(path.join(top, file))?.mtimeMs ?? 0;
  return (readStatus(top)?.entries ?? []).some(({ path: file }) => isSourceFile(file) && editedAt(file) > time);
}

/** Whether a red check follows a change that no hook saw, made by a script or by a person in an editor. */
function followsUnseenEdit(project: Project, home: string, failure: Failure): boolean {
  const memory = loadMemory(home);
  const tally = tallyNewRows(project.root, home, memory, Date.now());
  const cluster = tally.clusters.get(signatureIn(tally, failure)?.id ?? '');
  if (cluster?.nature !== 'check' || memory.lessons.some(({ id }) => id === cluster.id)) return false;
  if (!cluster.streak || cluster.ripe || !cluster.sessions.includes(failure.call.session)) return false;
  return sourceEditedSince(project, cluster.lastAt);
}

/** Records a failed call, and returns its lesson unless the session has just been told it. */
export async function recordFailure(
  project: Project,
  env: Env,
  result: NewEvent,
  output: string,
): Promise<string | null> {
  const row = { ...result, error: excerpt(sanitize(output, knownSecrets(env)).trim(), ERROR_CHARS) };
  const failure = isLoopEnabled(env) ? detect({ ...row, at: '' }, 0) : null;
  const afterEdit =
    failure?.kind === 'failure' && orAbsent(() => followsUnseenEdit(project, busHome(project, env), failure));
  record(project, { ...row, afterEdit: afterEdit || undefined });
  if (failure?.kind !== 'failure') return null;
  const { session } = failure.call;
  return learnAndTell(project, env, (active, tally) => {
    const failed = signatureIn(tally, failure)?.id;
    const lesson = active.find(({ id, reminded }) => id === failed && !reminded.includes(session));
    if (lesson) remember(lesson.reminded, session, REMINDED_KEPT);
    return lesson ? [lesson] : [];
  });
}
