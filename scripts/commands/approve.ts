import type { Command } from 'commander';
import { approveRun } from '../../src/gate/approve-run.ts';
import { callingAgent } from '../../src/hosts/index.ts';
import { findProject } from '../../src/project/paths.ts';
import { type RunName, requireRun } from '../../src/run/select.ts';
import { approveShipment } from '../../src/ship/approval.ts';
import { UsageError } from '../../src/system/errors.ts';
import { runOption, sessionId } from '../cli/options.ts';
import { print, printJson, warn } from '../cli/print.ts';
import { type JsonOption, printShipment, workspaceHere } from '../cli/print-ship.ts';

async function approveTestEdits({ json, ...name }: JsonOption & RunName): Promise<boolean> {
  const listed = requireRun(findProject(process.cwd()), name, {});
  const approved = await approveRun(listed, json ? warn : print);
  if (json) printJson({ session: listed.run.key, approved });
  return approved;
}

async function approveShip(id: string | undefined, options: JsonOption): Promise<boolean> {
  const shipment = await approveShipment(workspaceHere(options, id), id);
  printShipment(shipment, options);
  return shipment.state === 'committed';
}

export default function (command: Command): void {
  command
    .argument('[id]', 'the ship to commit (default: the only one that waits)')
    .addOption(runOption('accept the test edits of this run instead'))
    .option('--session <id>', "the same for this session's run", sessionId)
    .option('--json', 'print the result as JSON')
    .action(async (id: string | undefined, options: JsonOption & RunName) => {
      if (callingAgent(process.env)) {
        throw new UsageError(
          "Only a person may approve, and this is an agent's shell. Ask the user to run it in their own terminal.",
        );
      }
      const namesRun = (options.run ?? options.session) !== undefined;
      if (id !== undefined && namesRun) throw new UsageError("Give a ship's ID, --run or --session, but only one.");
      const approved = await (namesRun ? approveTestEdits(options) : approveShip(id, options));
      process.exitCode = approved ? 0 : 1;
    });
}
