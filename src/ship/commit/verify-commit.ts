import { readBlobs } from '../../git/blobs.ts';
import type { Delta } from '../../git/diff.ts';
import { sanitize } from '../../output/sanitize.ts';
import { failed, type Shipment } from '../shipment.ts';
import { checkCommit } from '../stages/clean-checkout.ts';
import { revertShipment } from '../undo/rollback.ts';
import { changesSince, keepBytes, writeSaved } from '../undo/saved-files.ts';
import type { Workspace } from '../workspace.ts';
import { closeShipment } from './journal.ts';

/** A version of a shipped file that was only in the index has just been replaced there, so it is saved. */
function keepStagedVersions({ project, top }: Workspace, { id, index, deltas, files }: Shipment): Delta[] {
  const staged = deltas.filter(({ path, from, to }) => index[path] && index[path] !== from && index[path] !== to);
  const entries = staged.map(({ path }) => index[path] ?? null);
  const blobs = readBlobs(top, entries);
  return staged.flatMap(({ path }): Delta[] => {
    const entry = index[path] ?? '';
    const bytes = blobs.get(entry);
    return bytes?.length
      ? [{ path, from: keepBytes(project, id, entry.slice(0, 6), bytes), to: files[path] ?? null }]
      : [];
  });
}

/** Checks what was really committed, and reverts it if it fails. One that cannot be checked stands, and says so. */
export async function verifyCommit(workspace: Workspace, shipment: Shipment, commit: string): Promise<Shipment> {
  const { project, top, say } = workspace;
  if (shipment.errors.length > 0) return revertShipment(workspace, failed(shipment, ...shipment.errors), commit);
  say('Checking the commit in a clean checkout');
  const { errors, syntaxError, unchecked } = await checkCommit(workspace, shipment, commit);
  if (errors.length > 0) return revertShipment(workspace, { ...failed(shipment, ...errors), syntaxError }, commit);
  const displaced = [...keepStagedVersions(workspace, shipment), ...changesSince(top, shipment.bystanderStates)];
  const restorable = writeSaved(project, shipment.id, displaced);
  return closeShipment(workspace, {
    ...shipment,
    state: 'committed',
    unchecked: unchecked ? sanitize(unchecked) : null,
    restorable,
  });
}
