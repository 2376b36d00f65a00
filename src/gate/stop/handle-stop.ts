import { timeLeftMs } from '../../check/deadline.ts';
import { record } from '../../project/events/record.ts';
import type { Project } from '../../project/paths.ts';
import type { Author } from '../../review/ask/host.ts';
import { isGated, type Run } from '../../run/schema.ts';
import { dropStaleLiveFiles, loadRun, locateRun, runPath } from '../../run/store.ts';
import { eventOwner, revive } from '../../run/transition.ts';
import { withLock } from '../../system/lock.ts';
import { joinPaths } from '../../system/process/programs.ts';
import { endTurn } from '../always-on/turn.ts';
import { followRun, followTurn } from '../follow/follow-work.ts';
import { STILL_ACTIVE, takeQuestion } from '../person/question.ts';
import { applyDecision, type StopOutcome } from './apply-decision.ts';
import { giveUp, handleFault } from './fault.ts';
import { readLastStop, writeLastStop } from './last-stop.ts';
import { breakerNotice } from './messages.ts';
import { observeStop, withReview } from './observe.ts';

export interface Stop {
  session: string;
  /** The session's folder, where a hook reports the stop. */
  cwd?: string;
  /** The agent's final message. */
  message: string;
  waitsForSubagent: boolean;
  /** When this call began: a stop decided since then was this same stop, reported twice. */
  arrivedAt: number;
  clientPid?: number;
  /** The session's host and model, where a hook reports the stop. */
  author?: Author;
}

async function gateStop(here: Project, project: Project, stop: Stop): Promise<StopOutcome | null> {
  const stored = loadRun(project, stop.session);
  if (!stored || !isGated(stored)) return null;
  const last = readLastStop(project, stored);
  if (last?.reason && last.decidedAt > stop.arrivedAt && last.decidedAt <= Date.now()) {
    return { reply: { kind: 'block', reason: last.reason } };
  }
  const revived = await revive(project, stored, stop.clientPid);
  if (revived?.state !== 'active' || stop.waitsForSubagent) return null;

  // A host may start hooks with a bare PATH, and git must be found as it was at arming.
  process.env.PATH = joinPaths(process.env.PATH, revived.check?.toolchain.PATH);
  const run = followRun(project, revived, { here, cwd: stop.cwd });
  if (takeQuestion({ project, run })) return { reply: { kind: 'notice', text: STILL_ACTIVE } };
  const seen = await observeStop(project, run, stop.message, last);
  const { moved, tree, outputs, breakerOpen } = seen;
  const evidence = await withReview(project, run, seen, stop.author ?? (run.host && { host: run.host }));
  const learned: Partial<Run> = { ...seen.learned, outputs, breakerNoticed: run.breakerNoticed || breakerOpen };
  const outcome = await applyDecision({ project, run }, { now: Date.now(), moved, evidence }, learned, tree);
  const reply = outcome?.reply;
  writeLastStop(project, run, { reason: reply?.kind === 'block' ? reply.reason : null, tree });
  if (reply?.kind === 'block' && breakerOpen && !run.breakerNoticed) {
    reply.notice = breakerNotice(run);
    record(project, { type: 'gate.breaker', ...eventOwner(run), ...run.breaker });
  }
  return outcome;
}

async function gateSession(project: Project, stop: Stop): Promise<StopOutcome | null> {
  try {
    const placed = locateRun(project, stop.session);
    if (!placed) return null;
    const { project: home, run } = placed;
    if (!isGated(run)) {
      dropStaleLiveFiles(project, home, run.key);
      return null;
    }
    return await withLock(runPath(home, run.key, 'stop.lock'), timeLeftMs(), () => gateStop(project, home, stop));
  } catch (error) {
    return handleFault(project, stop.session, error);
  }
}

/** The gate at a session's stop. Null lets it stop in silence. */
export async function handleStop(project: Project, stop: Stop): Promise<StopOutcome | null> {
  try {
    if (!stop.waitsForSubagent) followTurn(stop.session, { here: project, cwd: stop.cwd });
    if (!stop.waitsForSubagent) endTurn(project, stop.session);
  } catch (error) {
    // The turn's run did not begin, but the session may have an armed one.
    return (await gateSession(project, stop)) ?? giveUp(error);
  }
  return gateSession(project, stop);
}
