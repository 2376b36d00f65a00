import type { Tree } from '../../git/tree.ts';
import type { Reply } from '../../hosts/event.ts';
import { record } from '../../project/events/record.ts';
import type { Run } from '../../run/schema.ts';
import type { PlacedRun } from '../../run/store.ts';
import { eventOwner, transition } from '../../run/transition.ts';
import { type BlockCause, decide, type StopFacts } from './decide.ts';
import { blockReason, receipt } from './messages.ts';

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
  return { reply: { kind: 'block', reason: blockReason(project, next, decided.block, facts.evidence) } };
}
