import type { Project } from '../../project/paths.ts';
import { archiveRun, listRuns } from '../../run/list.ts';
import { dropReminder, leaveReminder } from '../../run/reminders.ts';
import { seesClients } from '../../run/report/summary.ts';
import { isFinal, isGated, type Run } from '../../run/schema.ts';
import { loadRun, moveRun, type PlacedRun, updateRun, withRunLock } from '../../run/store.ts';
import { MINUTE } from '../../system/duration.ts';
import { UsageError } from '../../system/errors.ts';
import { isAlive } from '../../system/process/table.ts';
import { cancelTurnRun, dropTurn } from '../always-on/turn.ts';
import { refuseOverUnfinished } from '../arm/begin-run.ts';
import { linksFor } from '../arm/pin-run.ts';

// Clearing a conversation starts a new session, and the host does not say which one it replaces.

export type Heir = Pick<Run, 'host' | 'clientPid'> & { session: string };

function unfinishedRuns(project: Project): PlacedRun[] {
  return listRuns(project).runs.filter(({ run }) => run.origin === 'setup' && run.session && !isFinal(run));
}

function isOfClient(run: Run, { host, clientPid }: Heir): boolean {
  return clientPid && run.clientPid ? run.clientPid === clientPid : (run.host ?? host) === host;
}

/** An always-on turn whose edits the session's end has just left unchecked. */
function isCutShort({ origin, state, dormant, heir, stoppedAt }: Run): boolean {
  return origin === 'always' && state === 'cancelled' && dormant && !heir && (stoppedAt ?? 0) > Date.now() - MINUTE;
}

/** At the start of a session that replaces another: has its first prompt offer the run that the other left. */
export function offerLeftRun(project: Project, heir: Heir, isFork: boolean): void {
  // A fork is a new process, and the session that it copies may still be at work.
  const isLeft = (run: Run): boolean => (isFork && run.dormant) || isOfClient(run, heir);
  const turns = listRuns(project).runs.filter(({ run }) => isCutShort(run));
  const runs = [...unfinishedRuns(project), ...turns].filter(({ run }) => run.session !== heir.session && isLeft(run));
  const left = runs.find(({ run }) => run.dormant) ?? runs[0];
  if (!left) return;
  updateRun(left.project, left.run, (current) => ({ ...current, heir: heir.session }));
  leaveReminder(project, heir.session, left.run);
}

/** Nothing marks the end of a session whose client was killed, or whose run was paused or blocked. */
function isAbandoned(run: Run, heir: Heir): boolean {
  if (run.dormant) return true;
  if (run.clientPid === null || run.clientPid === heir.clientPid || !seesClients()) return !isGated(run);
  return !isAlive(run.clientPid);
}

/** Before a resume: gives the calling session the run that it was offered, or a named one whose session has ended. */
export async function takeUpRun(here: Project, heir: Heir, id: string | undefined): Promise<void> {
  const { session, host, clientPid } = heir;
  const isMeant = (run: Run): boolean =>
    id ? run.id === id && (run.heir === session || isAbandoned(run, heir)) : run.heir === session;
  const left = unfinishedRuns(here).find(({ run }) => run.session !== session && isMeant(run));
  if (!left) return;
  const { project, run } = left;
  const own = listRuns(here).runs.filter((listed) => !listed.archived && listed.run.session === session);
  if (!id && own.some((listed) => listed.run.origin !== 'always' && !isFinal(listed.run))) return;
  for (const listed of own) {
    refuseOverUnfinished(listed.run);
    await cancelTurnRun(listed.project, listed.run, 'an armed run took its place');
  }
  withRunLock(project, session, () => {
    const earlier = loadRun(project, session);
    if (earlier && isFinal(earlier)) archiveRun(project, earlier);
  });
  const links = [...new Set([...run.links, ...linksFor(project, session)])];
  if (!moveRun(project, run, session, { host, clientPid, links, heir: null, dormant: false }))
    throw new UsageError(`Run ${run.id} has just changed. See "realcheck status".`);
  dropTurn(here, session);
  dropReminder(here, session);
}
