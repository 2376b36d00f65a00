import { afterGitCommit } from './commit.ts';
import { closeShipment, type Journal, readJournal, undoAlone } from './journal.ts';
import { isInHistory, requireQuietRepository, type Workspace, withShipLock } from './repo/workspace.ts';
import { failed, type Shipment } from './shipment.ts';
import { finishUndo } from './undo/rollback.ts';
import { verifyCommit } from './verify-commit.ts';
import { describeOutcome } from './wording.ts';

async function resume(workspace: Workspace, shipment: Shipment, undo: Journal['undo']): Promise<Shipment> {
  if (undo) return finishUndo(workspace, shipment, undo);
  const { commit } = shipment;
  if (commit && isInHistory(workspace, commit)) return verifyCommit(workspace, shipment, commit);
  if (commit)
    return closeShipment(workspace, failed(shipment, 'It was never checked, and is not on the current branch.'));
  return afterGitCommit(workspace, shipment, 'It was interrupted, and no commit of it is on this branch.');
}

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
  const finished = await resume(workspace, shipment, undo);
  workspace.say(describeOutcome(finished));
  return finished;
}

/** Takes the lock, finishes whatever a killed call left half done, and then does `work`. */
export function withRecovery<T>(
  workspace: Workspace,
  work: (recovered: Shipment | null) => T | Promise<T>,
): Promise<T> {
  return withShipLock(workspace, async () => work(await finishInterrupted(workspace)));
}
