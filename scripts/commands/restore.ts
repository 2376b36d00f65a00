import type { Command } from 'commander';
import { nameFiles } from '../../src/run/report/wording.ts';
import { restoreFiles } from '../../src/ship/undo/restore.ts';
import { printJson } from '../cli/print.ts';
import { type JsonOption, workspaceHere } from '../cli/print-ship.ts';

export default function (command: Command): void {
  command
    .argument('<id>', 'as ship or watchdog printed it')
    .option('--json', 'print the result as JSON')
    .action(async (id: string, options: JsonOption) => {
      const workspace = workspaceHere(options, id);
      const { restored, blocked } = await restoreFiles(workspace, id);
      process.exitCode = blocked.length > 0 ? 1 : 0;
      if (options.json) printJson({ id, restored, blocked });
      else if (restored.length > 0) workspace.say(`Restored ${nameFiles(restored)}.`);
      else if (blocked.length === 0) workspace.say('Nothing to restore: the work is already in your files.');
    });
}
