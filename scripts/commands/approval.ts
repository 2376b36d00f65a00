import { approveRun } from '../../src/gate/approve-run.ts';
import { callingAgent } from '../../src/hosts/index.ts';
import { requireRun } from '../../src/run/select.ts';
import { approveShipment, describeDecided, rejectShipment } from '../../src/ship/approval.ts';
import { resultOf } from '../../src/ship/shipment.ts';
import { findById } from '../../src/ship/undecided.ts';
import { UsageError } from '../../src/system/errors.ts';
import { type Define, type JsonOption, type RunOptions, runOption, sessionId } from '../cli/options.ts';
import { print, printJson, printResult, warn } from '../cli/print.ts';
import { printShipment, workspaceOf } from '../cli/print-ship.ts';

export const approve: Define = (command, project) => {
  command
    .argument('[id]', 'the ship to commit, or the run to accept (default: the only ship that waits)')
    .addOption(runOption('accept the test edits of this run instead'))
    .option('--session <id>', "the same for this session's run", sessionId)
    .action(async (id: string | undefined, options: RunOptions) => {
      if (callingAgent(process.env)) {
        throw new UsageError(
          "Only a person may approve, and this is an agent's shell. The user can send `realcheck approve` as their whole prompt, with no `!`, or run it in their own terminal.",
        );
      }
      const namesRun = (options.run ?? options.session) !== undefined;
      if (id !== undefined && namesRun) throw new UsageError("Give a ship's ID, --run or --session, but only one.");
      const listed = namesRun ? requireRun(project, options, {}) : id && findById(project, id);
      if (listed && 'run' in listed) {
        const approved = await approveRun(listed, options.json ? warn : print);
        if (options.json) printJson({ session: listed.run.key, approved });
        process.exitCode = approved ? 0 : 1;
      } else {
        const shipment = await approveShipment(workspaceOf(project, options, id), id);
        printResult(options.json, resultOf(shipment), describeDecided(shipment));
        process.exitCode = shipment.state === 'committed' ? 0 : 1;
      }
    });
};

export const reject: Define = (command, project) => {
  command
    .argument('[id]', 'the ship to decline (default: the only one that waits)')
    .action(async (id: string | undefined, options: JsonOption) => {
      printShipment(await rejectShipment(workspaceOf(project, options, id), id), options);
    });
};
