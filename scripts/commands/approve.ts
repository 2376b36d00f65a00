import type { Command } from 'commander';
import { approveRun } from '../../src/gate/approve-run.ts';
import { callingAgent } from '../../src/hosts/index.ts';
import { approveShipment } from '../../src/ship/approval.ts';
import { UsageError } from '../../src/store/errors.ts';
import { findProject } from '../../src/store/project.ts';
import { print, printJson, warn } from '../support/print.ts';
import { type JsonOption, printShipment, workspaceHere } from '../support/ship-output.ts';

async function approveTestEdits(session: string, { json }: JsonOption): Promise<boolean> {
  const approved = await approveRun(findProject(process.cwd()), session, json ? warn : print);
  if (json) printJson({ session, approved });
  return approved;
}

async function approveShip(id: string | undefined, options: JsonOption): Promise<boolean> {
  const shipment = await approveShipment(workspaceHere(options), id);
  printShipment(shipment, options);
  return shipment.state === 'committed';
}

export default function (command: Command): void {
  command
    .argument('[id]', 'the ship to commit (default: the only one that waits)')
    .option('--session <id>', "accept the test edits of this session's run instead")
    .option('--json', 'print the result as JSON')
    .action(async (id: string | undefined, { session, ...options }: JsonOption & { session?: string }) => {
      if (callingAgent(process.env)) {
        throw new UsageError(
          "Only a person may approve, and this is an agent's shell. Ask the user to run it in their own terminal.",
        );
      }
      if (id !== undefined && session !== undefined) throw new UsageError('Give an ID or --session, not both.');
      const approved = await (session === undefined ? approveShip(id, options) : approveTestEdits(session, options));
      process.exitCode = approved ? 0 : 1;
    });
}
