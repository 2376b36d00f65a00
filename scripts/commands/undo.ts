import { nameFiles } from '../../src/run/report/wording.ts';
import { restoreFiles } from '../../src/ship/undo/restore.ts';
import { watchBoot } from '../../src/ship/watchdog/watchdog.ts';
import type { Define, JsonOption } from '../cli/options.ts';
import { printJson } from '../cli/print.ts';
import { workspaceOf } from '../cli/print-ship.ts';

export const watchdog: Define = (command, project) => {
  command
    .option('--restore', "if a person's work broke the boot, save it and put the last good files back")
    .action(async (options: JsonOption & { restore?: boolean }) => {
      const workspace = workspaceOf(project, options);
      const result = await watchBoot(workspace, options.restore ?? false);
      process.exitCode = result.boots ? 0 : 1;
      if (options.json) printJson(result);
      else workspace.say(`Boot watchdog: ${result.problem ?? 'the app boots.'}`);
    });
};

export const restore: Define = (command, project) => {
  command.argument('<id>', 'as ship or watchdog printed it').action(async (id: string, options: JsonOption) => {
    const workspace = workspaceOf(project, options, id);
    const { restored, blocked } = await restoreFiles(workspace, id);
    process.exitCode = blocked.length > 0 ? 1 : 0;
    if (options.json) printJson({ id, restored, blocked });
    else if (restored.length > 0) workspace.say(`Restored ${nameFiles(restored)}.`);
    else if (blocked.length === 0) workspace.say('Nothing to restore: the work is already in your files.');
  });
};
