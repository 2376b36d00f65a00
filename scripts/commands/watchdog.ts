import type { Command } from 'commander';
import { watchBoot } from '../../src/ship/watchdog/watchdog.ts';
import { printJson } from '../cli/print.ts';
import { type JsonOption, workspaceHere } from '../cli/print-ship.ts';

export default function (command: Command): void {
  command
    .option('--restore', "if a person's work broke the boot, save it and put the last good files back")
    .option('--json', 'print the result as JSON')
    .action(async (options: JsonOption & { restore?: boolean }) => {
      const workspace = workspaceHere(options);
      const result = await watchBoot(workspace, options.restore ?? false);
      process.exitCode = result.boots ? 0 : 1;
      if (options.json) printJson(result);
      else workspace.say(`Boot watchdog: ${result.problem ?? 'the app boots.'}`);
    });
}
