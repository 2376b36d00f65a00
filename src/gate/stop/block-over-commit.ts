import { readTree } from '../../git/tree.ts';
import { endedInPass } from '../../run/states.ts';
import { transition } from '../../run/transition.ts';
import { applyDecision, type StopOutcome } from './apply-decision.ts';
import { limitReached } from './decide.ts';
import { writeLastStop } from './last-stop.ts';

/**
 * Takes a verified run up again, because a git hook rejected its commit. Null once its limits allow no further block:
 * the run then stays verified, and uncommitted.
 */
export async function blockOverCommit(
  { project, run, moved }: NonNullable<StopOutcome['ended']>,
  rejection: string,
): Promise<StopOutcome | null> {
  const now = Date.now();
  if (limitReached(run, now, moved)) return null;
  const reopened = await transition(project, run, (current) =>
    endedInPass(current) ? { ...current, state: 'active', why: null, stoppedAt: null } : current,
  );
  if (reopened?.state !== 'active') return null;
  const evidence = { kind: 'commit-rejected', rejection } as const;
  const outcome = await applyDecision({ project, run: reopened }, { now, moved, evidence });
  // What the hook changed is not the agent's progress.
  const reason = outcome?.reply.kind === 'block' ? outcome.reply.reason : null;
  writeLastStop(project, run, { reason, tree: readTree(run.cwd) });
  return outcome;
}
