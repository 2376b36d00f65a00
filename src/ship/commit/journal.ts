import * as z from 'zod/mini';
import { preview } from '../../output/sanitize.ts';
import { record } from '../../project/events/record.ts';
import { defineFormat, migrationsOfField, readStored, writeStored } from '../../project/formats/stored.ts';
import { type Project, shipJournalPath } from '../../project/paths.ts';
import { removeFile } from '../../system/files.ts';
import { resultOf, type Shipment, saveShipment, shipmentFormat, shipmentSchema } from '../shipment.ts';
import { dropSavedFiles } from '../undo/saved-files.ts';
import { applyUndo, type Undo, undoSchema } from '../undo/undo.ts';
import type { Workspace } from '../workspace.ts';

/** The step in progress. It is written before the step and removed after it, so a kill leaves it for the next call. */
const journalFormat = defineFormat(
  z.object({ shipment: z.nullable(shipmentSchema), undo: z.nullable(undoSchema) }),
  migrationsOfField('shipment', shipmentFormat),
);
export type Journal = z.output<typeof journalFormat.schema>;

export function readJournal(project: Project): Journal | null {
  return readStored(shipJournalPath(project), journalFormat);
}

export function writeJournal(project: Project, journal: Journal): void {
  writeStored(shipJournalPath(project), journalFormat, journal);
}

/** Applies an undo that belongs to no shipment. False if the branch moved first. */
export function undoAlone(workspace: Workspace, undo: Undo): boolean {
  writeJournal(workspace.project, { shipment: null, undo });
  const applied = applyUndo(workspace, undo);
  removeFile(shipJournalPath(workspace.project));
  return applied;
}

/** Stores and logs a shipment that is finished or waits for a person. */
export function closeShipment({ project }: Workspace, shipment: Shipment): Shipment {
  const { id, sessionId, runId, commit, errors, state } = shipment;
  saveShipment(project, shipment);
  const message = preview(shipment.message);
  record(project, { type: 'ship.decision', sessionId, runId, state, message, ...resultOf(shipment) });
  if (shipment.reverted) record(project, { type: 'ship.revert', sessionId, id, commit, by: 'ship', reason: errors[0] });
  removeFile(shipJournalPath(project));
  if (!shipment.restorable) dropSavedFiles(project, id);
  return shipment;
}
