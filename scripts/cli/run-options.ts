import type { Command } from 'commander';
import { findProject } from '../../src/project/paths.ts';
import { runSummary } from '../../src/run/report/summary.ts';
import { verdictOf } from '../../src/run/report/wording.ts';
import { isFinal, type Run } from '../../src/run/schema.ts';
import { type RunName, requireRun } from '../../src/run/select.ts';
import { settleDeadline, transition } from '../../src/run/transition.ts';
import { UsageError } from '../../src/system/errors.ts';
import { runOption, sessionId } from './options.ts';
import { print, printJson } from './print.ts';

export interface RunOptions extends RunName {
  json?: boolean;
}

export function addRunOptions(command: Command): Command {
  return command
    .addOption(runOption())
    .option(
      '--session <id>',
      "the run's session (default: the calling agent's, else the only unfinished run)",
      sessionId,
    )
    .option('--json', 'print JSON');
}

/** Changes the state of the run that the options mean, and prints where it then stands. */
export async function changeState(options: RunOptions, change: (run: Run, now: number) => Run): Promise<void> {
  const { project, run } = requireRun(findProject(process.cwd()), options, process.env);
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
  if (options.json) printJson(summary);
  else print(`Run ${next.id}: ${verdictOf(next)}${summary.why ? `: ${summary.why}` : ''}`);
}
