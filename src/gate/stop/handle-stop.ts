import fs from 'node:fs';
import { timeLeftMs } from '../../check/deadline.ts';
import type { Tree } from '../../git/tree.ts';
import type { Reply } from '../../hosts/event.ts';
import { record } from '../../project/events/record.ts';
import type { Project } from '../../project/paths.ts';
import { isGated, type Run } from '../../run/schema.ts';
import { dropStaleLiveFiles, loadRun, locateRun, type PlacedRun, runPath, turnPath } from '../../run/store.ts';
import { eventOwner, revive, transition } from '../../run/transition.ts';
import { withLock } from '../../system/lock.ts';
import { joinPaths } from '../../system/process/programs.ts';
import { type BlockCause, decide, type Evidence, type StopFacts } from './decide.ts';
import { readLastStop, writeLastStop } from './last-stop.ts';
import { blockReason, breakerNotice, receipt } from './messages.ts';
import { observeStop } from './observe.ts';

export interface Stop {
  session: string;
  /** The agent's final message. */
  message: string;
  waitsForSubagent: boolean;
  /** When this call began: a stop decided since then was this same stop, reported twice. */
  arrivedAt: number;
  clientPid?: number;
}

export interface StopOutcome {
  reply: Reply;
  /** The run, if this stop ended it. */
  ended?: PlacedRun & Pick<StopFacts, 'moved'>;
}

/** Decides on the run as it is stored now, so that a cancel wins over a check that was in flight. */
export async function applyDecision(
  { project, run }: PlacedRun,
  facts: StopFacts,
  learned: Partial<Run> = {},
  tree?: Tree | null,
): Promise<StopOutcome | null> {
  const decided: { block?: BlockCause | null } = {};
  const next = await transition(
    project,
    run,
    (current) => {
      if (current.state !== 'active') return current;
      const decision = decide({ ...current, ...learned }, facts);
      decided.block = decision.block;
      return decision.run;
    },
    tree,
  );
  if (!next || decided.block === undefined) return null;
  if (!decided.block)
    return {
      reply: { kind: 'notice', text: receipt(project, next) },
      ended: { project, run: next, moved: facts.moved },
    };
  record(project, { type: 'gate.block', ...eventOwner(next), iteration: next.iteration, cause: decided.block });
  return { reply: { kind: 'block', reason: await blockReason(project, next, decided.block, facts.evidence) } };
}

/** An always-on turn has no baseline, and its first failure raises the question of who caused it. */
function needsLateBaseline(run: Run, evidence: Extract<Evidence, { kind: 'checked' }>): boolean {
  const isFirstCheck = run.origin === 'always' && !run.baseline && !run.lastCheck;
  return isFirstCheck && !evidence.check.passed;
}

async function gateStop(project: Project, stop: Stop): Promise<StopOutcome | null> {
  const stored = loadRun(project, stop.session);
  if (!stored || !isGated(stored)) return null;
  const last = readLastStop(project, stored);
  if (last?.reason && last.decidedAt > stop.arrivedAt && last.decidedAt <= Date.now()) {
    return { reply: { kind: 'block', reason: last.reason } };
  }
  const run = await revive(project, stored, stop.clientPid);
  if (run?.state !== 'active' || stop.waitsForSubagent) return null;

  // A host may start hooks with a bare PATH, and git must be found as it was at arming.
  process.env.PATH = joinPaths(process.env.PATH, run.check?.toolchain.PATH);
  const { evidence, moved, tree, outputs, breakerOpen } = await observeStop(project, run, stop.message, last);
  const learned: Partial<Run> = { outputs, breakerNoticed: run.breakerNoticed || breakerOpen };
  if (evidence.kind === 'checked' && needsLateBaseline(run, evidence)) {
    const { lateBaseline } = await import('../always-on/late-baseline.ts');
    // It only adds a remark to the block, which must not be lost over it.
    learned.baseline = await lateBaseline(project, run, evidence.check, tree).catch(() => null);
  }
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
    return await withLock(runPath(home, run.key, 'stop.lock'), timeLeftMs(), () => gateStop(home, stop));
  } catch (error) {
    const { handleFault } = await import('./fault.ts');
    return handleFault(project, stop.session, error);
  }
}

/** Begins the run of an always-on turn. Returns what to tell the user when that fails. */
async function closeTurn(project: Project, { session, waitsForSubagent }: Stop): Promise<StopOutcome | null> {
  if (waitsForSubagent || !fs.existsSync(turnPath(project, session))) return null;
  try {
    const { endTurn } = await import('../always-on/turn.ts');
    await endTurn(project, session);
    return null;
  } catch (error) {
    const { giveUp } = await import('./fault.ts');
    return giveUp(error);
  }
}

/** The gate at a session's stop. Null lets it stop in silence. */
export async function handleStop(project: Project, stop: Stop): Promise<StopOutcome | null> {
  const ungated = await closeTurn(project, stop);
  return (await gateSession(project, stop)) ?? ungated;
}
