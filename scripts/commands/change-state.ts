import { takeUpRun } from '../../src/gate/follow/take-up.ts';
import { callingAgent, HOSTS } from '../../src/hosts/index.ts';
import { sanitize } from '../../src/output/sanitize.ts';
import type { Project } from '../../src/project/paths.ts';
import { type Change, CONTROLS, controlRun } from '../../src/run/control.ts';
import { stopRun } from '../../src/run/lifecycle.ts';
import { runSummary } from '../../src/run/report/summary.ts';
import { brief, verdictOf } from '../../src/run/report/wording.ts';
import { requireRun } from '../../src/run/select.ts';
import { UsageError } from '../../src/system/errors.ts';
import { addRunOptions, type Define, type RunOptions } from '../cli/options.ts';
import { printResult } from '../cli/print.ts';

/** Changes the state of the run that the options mean, and prints where it then stands. */
async function changeState(here: Project, options: RunOptions, change: Change): Promise<void> {
  const placed = requireRun(here, options, process.env);
  const next = await controlRun(placed, change);
  const summary = runSummary({ project: placed.project, run: next });
  printResult(options.json, summary, `Run ${next.id}: ${verdictOf(next)}${summary.why ? `: ${summary.why}` : ''}`);
}

function commandFor(change: Change): Define {
  return (command, project) => addRunOptions(command).action((options) => changeState(project, options, change));
}

export const pause = commandFor(CONTROLS.pause);
export const cancel = commandFor(CONTROLS.cancel);

/** A run that a cleared conversation left goes on in the calling agent's session, or in the one that was offered it. */
async function handOver(project: Project, options: RunOptions): Promise<void> {
  if (options.session) return;
  const { host, session } = callingAgent(process.env) ?? {};
  if (host && session) {
    return takeUpRun(project, { host, session, clientPid: HOSTS[host].clientPid?.(process.env) ?? null }, options.run);
  }
  const { run } = requireRun(project, options, process.env);
  if (run.heir) await takeUpRun(project, { ...run, session: run.heir }, run.id);
}

export const resume: Define = (command, project) =>
  addRunOptions(command).action(async (options: RunOptions) => {
    await handOver(project, options);
    await changeState(project, options, CONTROLS.resume);
  });

export const blocked: Define = (command, project) => {
  addRunOptions(command)
    .argument('<reason...>', 'what is needed from a person')
    .action((words: string[], options: RunOptions) => {
      const reason = brief(sanitize(words.join(' ')), 2000);
      if (!reason) throw new UsageError('The reason is empty. Say what is needed from a person.');
      const why = `the agent cannot go on: ${reason}`;
      return changeState(project, options, (run, now) => stopRun(run, 'blocked', why, now));
    });
};
