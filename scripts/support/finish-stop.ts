import { handleStop, type Stop, type StopOutcome } from '../../src/gate/stop.ts';
import type { Project } from '../../src/store/project.ts';

/** The gate, and then ship for a run that was armed with `--ship` and has just been verified. */
export async function stopAndShip(project: Project, stop: Stop): Promise<StopOutcome | null> {
  const outcome = await handleStop(project, stop);
  const ended = outcome?.ended;
  if (!ended?.run.ship || ended.run.state !== 'verified' || outcome?.reply.kind !== 'notice') return outcome;
  const { shipAfterRun } = await import('../../src/ship/after-run.ts');
  const line = await shipAfterRun(ended.project, ended.run);
  return { ...outcome, reply: { kind: 'notice', text: `${outcome.reply.text} ${line}` } };
}
