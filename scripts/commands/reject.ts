import type { Command } from 'commander';
import { rejectShipment } from '../../src/ship/approval.ts';
import { type JsonOption, printShipment, workspaceHere } from '../cli/print-ship.ts';

export default function (command: Command): void {
  command
    .argument('[id]', 'the ship to decline (default: the only one that waits)')
    .option('--json', 'print the result as JSON')
    .action(async (id: string | undefined, options: JsonOption) => {
      printShipment(await rejectShipment(workspaceHere(options, id), id), options);
    });
}
