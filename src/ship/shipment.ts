import fs from 'node:fs';
import * as z from 'zod/mini';
import { addUnpinnedEnv } from '../check/spec.ts';
import { deltaSchema } from '../git/diff.ts';
import { siblingProjects } from '../git/worktrees.ts';
import { flag, maybeText, number, text, texts } from '../project/formats/fields.ts';
import {
  defineFormat,
  inField,
  type Migration,
  readDerived,
  readStored,
  writeStored,
} from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { listDir, pruneDir } from '../system/files.ts';
import { isAutomatic, SHIP_ACTIONS } from './score/score.ts';
import { shipChecksSchema } from './ship-checks.ts';
import { shipPath } from './undo/saved-files.ts';

const SHIPMENTS_KEPT = 500;

const states = z.record(text, maybeText);

/** One call of `ship`, from its score to its end. Paths are from the repository's top. */
export const shipmentSchema = z.object({
  id: text,
  at: number,
  state: z.enum(['scored', 'waiting', 'committing', 'verifying', 'committed', 'failed', 'rejected']),
  sessionId: maybeText,
  runId: z.optional(text),
  message: text,
  plan: shipChecksSchema,
  rollback: flag,
  /** The commit that the change applies to. */
  base: text,
  /** The change's working files, as they were when the stages passed. */
  files: states,
  /** What changed during the run but not by its agent, and so is not among them. */
  leftOut: texts,
  /** What git hooks added to the commit. */
  addedByHooks: texts,
  /** `files`, as git would store them. */
  deltas: z.array(deltaSchema),
  /** The snapshot of the run that made the change. */
  snapshot: maybeText,
  modules: texts,

  decision: z.enum(SHIP_ACTIONS),
  confidence: number,
  factors: z.array(z.object({ name: text, points: number, reason: text })),
  /** Why a person is needed. */
  holds: texts,
  errors: texts,
  syntaxError: z.optional(text),
  rejectedByHook: z.optional(flag),
  approvedByPerson: flag,

  /** The user's index entries for `files`, as the commit began. */
  index: states,
  /** The other uncommitted files at that moment. `bystanderStates` lets `restore` undo what a git hook does to them. */
  bystanders: texts,
  bystanderStates: states,
  commit: maybeText,
  reverted: flag,
  /** Why a commit that stands could not be checked in a clean checkout. */
  unchecked: maybeText,
  /** Whether `restore` has files to bring back. */
  restorable: flag,
});
export type Shipment = z.output<typeof shipmentSchema>;

const toVersion2: Migration = (shipment) => {
  const [inShell, inCheck] = [inField('shell', addUnpinnedEnv), inField('check', addUnpinnedEnv)];
  const inPlan = inField('plan', (plan) => inShell(inCheck({ retries: 0, ...plan })));
  return inPlan({ leftOut: [], addedByHooks: [], unchecked: null, ...shipment });
};
export const shipmentFormat = defineFormat(shipmentSchema, [toVersion2]);

/** The public result: `--json`, and the event log. */
export function resultOf(shipment: Shipment) {
  const { id, decision, confidence, factors, errors, commit, reverted, syntaxError, holds, restorable } = shipment;
  const autoApproved = isAutomatic(decision) || (commit !== null && !shipment.approvedByPerson);
  const humanApprovalRequired = errors.length === 0 && !isAutomatic(decision);
  return {
    id,
    decision,
    confidence,
    factors,
    autoApproved,
    humanApprovalRequired,
    errors,
    commit,
    reverted,
    checked: shipment.state === 'committed' && shipment.unchecked === null,
    unchecked: shipment.unchecked,
    syntaxError,
    holds,
    restorable,
    files: Object.keys(shipment.files),
    leftOut: shipment.leftOut,
    modules: shipment.modules,
  };
}

export function failed(shipment: Shipment, ...errors: string[]): Shipment {
  return { ...shipment, state: 'failed', decision: 'abort', errors };
}

/** The worktree in which a ship was made. For an unknown ID it is this one, where the caller then reports it missing. */
export function homeOfShip(here: Project, id: string): Project {
  return [here, ...siblingProjects(here)].find((home) => fs.existsSync(shipPath(home, id))) ?? here;
}

export function loadShipment(project: Project, id: string): Shipment | null {
  return readStored(shipPath(project, id, 'shipment.json'), shipmentFormat);
}

/** Prunes old records, other than those that hold saved files. */
export function saveShipment(project: Project, shipment: Shipment): void {
  writeStored(shipPath(project, shipment.id, 'shipment.json'), shipmentFormat, {
    ...shipment,
    bystanders: [],
    bystanderStates: {},
  });
  const holdsWork = (name: string): boolean => fs.existsSync(statePath(project, 'ships', name, 'saved.json'));
  pruneDir(statePath(project, 'ships'), SHIPMENTS_KEPT, holdsWork);
}

/** Newest first. */
export function listShipments(project: Project): Shipment[] {
  return listDir(statePath(project, 'ships'))
    .flatMap((name) => readDerived(statePath(project, 'ships', name, 'shipment.json'), shipmentFormat) ?? [])
    .sort((a, b) => b.at - a.at);
}
