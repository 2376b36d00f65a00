import { isInHistory, requireQuietRepository } from '../../git/repository.ts';
import { UsageError } from '../../system/errors.ts';
import { failed, loadShipment, type Shipment } from '../shipment.ts';
import { finishUndo } from '../undo/rollback.ts';
import { describeShipment } from '../wording.ts';
import { type Workspace, withShipLock } from '../workspace.ts';
import { resumeCommit } from './commit.ts';
import { closeShipment, readJournal, undoAlone } from './journal.ts';
import { verifyCommit } from './verify-commit.ts';

async function finishInterrupted(workspace: Workspace): Promise<Shipment | null> {
  const journal = readJournal(workspace.project);
  if (!journal) return null;
  const { shipment, undo } = journal;
  workspace.say(`Finishing ${shipment?.id ?? undo?.id}, which was interrupted.`);
  requireQuietRepository(workspace);
  if (!shipment) {
    if (undo && !undoAlone(workspace, undo)) workspace.say('The branch has moved since, so nothing of it was done.');
    return null;
  }
  if (undo) return finishUndo(workspace, shipment, undo);
  const { commit } = shipment;
  if (!commit) return resumeCommit(workspace, shipment);
  if (isInHistory(workspace, commit)) return verifyCommit(workspace, shipment, commit);
  return closeShipment(workspace, failed(shipment, 'It was never checked, and is not on the current branch.'));
}

/** Takes the lock, finishes whatever a killed call left half done, and then does `work`. */
export function withRecovery<T>(
  workspace: Workspace,
  work: (recovered: Shipment | null) => T | Promise<T>,
): Promise<T> {
  return withShipLock(workspace, async () => {
    const recovered = await finishInterrupted(workspace);
    if (recovered) workspace.say(describeShipment(recovered));
    return work(recovered);
  });
}

/** Finishes the interrupted step with this ID and no other. Null for one that belongs to no ship, such as a restore. */
export function finishShip(workspace: Workspace, id: string): Promise<Shipment | null> {
  return withShipLock(workspace, async () => {
    const journal = readJournal(workspace.project);
    if ((journal?.shipment ?? journal?.undo)?.id === id) return finishInterrupted(workspace);
    const finished = loadShipment(workspace.project, id);
    if (finished) return finished;
    throw new UsageError(`Ship ${id} is not waiting to be finished. "realcheck status" shows any that is.`);
  });
}
