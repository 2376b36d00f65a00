import type { Command } from 'commander';
import { sanitize } from '../../src/output/sanitize.ts';
import { stopRun } from '../../src/run/lifecycle.ts';
import { brief } from '../../src/run/report/wording.ts';
import { UsageError } from '../../src/system/errors.ts';
import { addRunOptions, changeState, type RunOptions } from '../cli/run-options.ts';

export default function (command: Command): void {
  addRunOptions(command)
    .argument('<reason...>', 'what is needed from a person')
    .action(async (words: string[], options: RunOptions) => {
      const reason = brief(sanitize(words.join(' ')), 2000);
      if (!reason) throw new UsageError('The reason is empty. Say what is needed from a person.');
      await changeState(options, (run, now) => stopRun(run, 'blocked', `the agent cannot go on: ${reason}`, now));
    });
}
