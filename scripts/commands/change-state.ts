import { sanitize } from '../../src/output/sanitize.ts';
import type { Project } from '../../src/project/paths.ts';
import { reactivate, stopRun } from '../../src/run/lifecycle.ts';
import { runSummary } from '../../src/run/report/summary.ts';
import { brief, verdictOf } from '../../src/run/report/wording.ts';
import { isFinal, type Run } from '../../src/run/schema.ts';
import { requireRun } from '../../src/run/select.ts';
import { settleDeadline, transition } from '../../src/run/transition.ts';
import { UsageError } from '../../src/system/errors.ts';
import { addRunOptions, type Define, type RunOptions } from '../cli/options.ts';
import { printResult } from '../cli/print.ts';

type Change = (run: Run, now: number) => Run;

/** Changes the state of the run that the options mean, and prints where it then stands. */
async function changeState(here: Project, options: RunOptions, change: Change): Promise<void> {
  const { project, run } = requireRun(here, options, process.env);
  await settleDeadline(project, run);
  const next = await transition(project, run, (current) => {
    if (isFinal(current))
      throw new UsageError(`Run ${current.id} has already ended: ${verdictOf(current)}. Arm a new one.`);
    const changed = change(current, Date.now());
    if (!changed.session && !isFinal(changed))
      throw new UsageError(`Run ${current.id} is pending. Start a session, or cancel it.`);
    return changed;
  });
  if (!next) throw new UsageError(`A later run has taken the place of run ${run.id}. See "realcheck status".`);
  const summary = runSummary({ project, run: next });
  printResult(options.json, summary, `Run ${next.id}: ${verdictOf(next)}${summary.why ? `: ${summary.why}` : ''}`);
}

function commandFor(change: Change): Define {
  return (command, project) => addRunOptions(command).action((options) => changeState(project, options, change));
}

export const pause = commandFor((run, now) => stopRun(run, 'paused', 'it was paused', now));
export const cancel = commandFor((run, now) => stopRun(run, 'cancelled', 'it was cancelled', now));
export const resume = commandFor(reactivate);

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
