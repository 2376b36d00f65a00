import { STOP_TIME_MS, withDeadline } from '../src/check/deadline.ts';
import type { StopOutcome } from '../src/gate/stop/apply-decision.ts';
import { handleStop, type Stop } from '../src/gate/stop/handle-stop.ts';
import type { Project } from '../src/project/paths.ts';
import { endedInPass } from '../src/run/states.ts';
import { reportPath } from '../src/run/store.ts';

async function gateThenShip(project: Project, stop: Stop): Promise<StopOutcome | null> {
  const outcome = await handleStop(project, stop);
  const ended = outcome?.ended;
  if (!ended?.run.ship || !endedInPass(ended.run) || outcome?.reply.kind !== 'notice') return outcome;
  const { noteShip, shipAfterRun } = await import('../src/ship/after-run.ts');
  const { blockOverCommit } = await import('../src/gate/stop/block-over-commit.ts');
  const result = await shipAfterRun(ended.project, ended.run);
  const blocked = result.rejection === undefined ? null : await blockOverCommit(ended, result.rejection);
  if (blocked) return blocked;
  noteShip(ended.project, ended.run, result);
  const report = result.log ? ` Report: ${reportPath(ended.project, ended.run)}` : '';
  return { ...outcome, reply: { kind: 'notice', text: `${outcome.reply.text} ${result.line}${report}` } };
}

/** The gate, and then ship for a run that was armed with `--ship` and has just ended in a pass, under one deadline. */
export function stopAndShip(project: Project, stop: Stop): Promise<StopOutcome | null> {
  return withDeadline(STOP_TIME_MS, () => gateThenShip(project, stop));
}
