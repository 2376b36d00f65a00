import { siblingProjects } from '../git/worktrees.ts';
import type { HookEvent } from '../hosts/event.ts';
import type { HostName } from '../hosts/index.ts';
import { type Env, type Project, statePath } from '../project/paths.ts';
import { stopRun } from '../run/lifecycle.ts';
import { dropReminder, leaveReminder, reminderPath } from '../run/reminders.ts';
import { brief } from '../run/report/wording.ts';
import { isGated, type Run } from '../run/schema.ts';
import { dropStaleLiveFiles, locateRun, moveRun, peekRun, updateRun } from '../run/store.ts';
import { revive, settleDeadline, transition } from '../run/transition.ts';
import { redact } from '../secrets/redact.ts';
import { DAY } from '../system/duration.ts';
import { listDir } from '../system/files.ts';
import { statOf } from '../system/lenient-files.ts';
import { isAlive } from '../system/process/table.ts';
import { recordStart } from './arm/begin-run.ts';
import { sessionBriefing } from './briefing.ts';
import { offerLeftRun } from './follow/take-up.ts';

interface SessionStart {
  host: HostName;
  event: HookEvent;
  env: Env;
  clientPid: number | undefined;
}

/** An agent may work past the deadline. Its run is left open, since its stop can still verify the work. */
function mayStillStop(run: Run): boolean {
  return (
    run.state === 'active' && Date.now() < run.deadline + DAY && (run.clientPid === null || isAlive(run.clientPid))
  );
}

/** Ends the abandoned runs that are past their deadline, and returns the pending ones. */
async function sweepLiveRuns(project: Project): Promise<Run[]> {
  const runs: Run[] = [];
  for (const name of listDir(statePath(project, 'live')).filter((entry) => entry.endsWith('.json'))) {
    const run = peekRun(project, name.slice(0, -'.json'.length));
    if (!run || mayStillStop(run)) continue;
    const settled = await settleDeadline(project, run);
    if (settled.state === 'pending') runs.push(settled);
    else if (!isGated(settled)) dropStaleLiveFiles(project, project, run.key);
  }
  return runs;
}

/** A client that was killed leaves its reminder, which would start Node at every prompt. */
function sweepReminders(project: Project): void {
  const isOld = (name: string): boolean => (statOf(reminderPath(project, name))?.mtimeMs ?? 0) < Date.now() - 7 * DAY;
  for (const name of listDir(reminderPath(project)).filter(isOld)) dropReminder(project, name);
}

/** Gives a pending run to a session. Null when another session was faster, or this one has had a run. */
export function adoptRun(
  project: Project,
  pending: Run,
  owner: Pick<Run, 'host' | 'clientPid'> & { session: string },
): Run | null {
  const deadline = Date.now() + pending.limits.durationMs;
  const adopted = moveRun(project, pending, owner.session, { ...owner, state: 'active', deadline });
  if (adopted) recordStart(project, adopted);
  return adopted;
}

/** Gives a new session the pending run, or a returning one its own. Returns the briefing, if it has a run. */
export async function startSession(project: Project, start: SessionStart): Promise<string | null> {
  const { event, env } = start;
  sweepReminders(project);
  const pendingRuns = await sweepLiveRuns(project);
  const pending = pendingRuns.find((run) =>
    env.REALCHECK_RUN ? run.key === env.REALCHECK_RUN : run.origin === 'setup',
  );
  const owner = { session: event.session, host: start.host, clientPid: start.clientPid ?? null };
  const adopted = pending && event.source === 'startup' ? adoptRun(project, pending, owner) : null;
  if (adopted) return sessionBriefing(project, adopted);
  for (const home of [project, ...siblingProjects(project)]) {
    const run = peekRun(home, event.session);
    const isUntold = run?.origin === 'setup' && !isGated(run) && run.toldUngatedIn !== run.state;
    if (isUntold && event.source !== 'compact') leaveReminder(project, event.session, run);
    const revived = run && isGated(run) ? await revive(home, run, start.clientPid) : null;
    if (!revived) continue;
    // The session may have come back in another worktree than the one that holds its run.
    updateRun(home, revived, (current) => ({ ...current, links: [...new Set([...current.links, project.root])] }));
    return sessionBriefing(home, revived);
  }
  if (event.source === 'clear' || event.source === 'fork') offerLeftRun(project, owner, event.source === 'fork');
  return null;
}

/** An API error, a usage limit or the session's end: no Stop will come, and the run must not go on looking active. */
export async function interruptSession(project: Project, event: HookEvent): Promise<void> {
  if (event.endsSession) dropReminder(project, event.session);
  const placed = locateRun(project, event.session);
  if (!placed || !isGated(placed.run)) return;
  const hasEnded = event.endsSession;
  const detail = brief(redact(event.message || event.reason || 'an API error'), 300);
  await transition(placed.project, placed.run, (run) => {
    if (!isGated(run)) return run;
    const why = hasEnded
      ? (run.why ??
        `the ${event.reason === 'clear' ? 'conversation was cleared' : 'session ended'} before the check passed`)
      : `the agent's turn failed: ${detail}`;
    const state = hasEnded && run.origin === 'always' ? 'cancelled' : 'interrupted';
    return { ...stopRun(run, state, why, Date.now()), dormant: hasEnded };
  });
}
