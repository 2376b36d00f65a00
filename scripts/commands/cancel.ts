import type { Command } from 'commander';
import { stopRun } from '../../src/run/lifecycle.ts';
import { addRunOptions, changeState, type RunOptions } from '../cli/run-options.ts';

export default function (command: Command): void {
  addRunOptions(command).action((options: RunOptions) =>
    changeState(options, (run, now) => stopRun(run, 'cancelled', 'it was cancelled', now)),
  );
}
