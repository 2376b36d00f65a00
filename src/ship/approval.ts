import { headOf, requireQuietRepository } from '../git/repository.ts';
import { callingAgent } from '../hosts/index.ts';
import { preview } from '../output/sanitize.ts';
import { decisionEvents, record } from '../project/events/record.ts';
import { nameFiles } from '../run/report/wording.ts';
import { UsageError } from '../system/errors.ts';
import { commitShipment, staleFiles } from './commit/commit.ts';
import { closeShipment } from './commit/journal.ts';
import { withRecovery } from './commit/recovery.ts';
import { listShipments, loadShipment, type Shipment } from './shipment.ts';
import { vetShipChecks } from './vet-checks.ts';
import type { Workspace } from './workspace.ts';

/** Without an ID, the one change that waits. A ship no longer counts once a later one has included any of its files. */
function onlyWaiting({ project }: Workspace): Shipment {
  const seen = new Set<string>();
  const waiting = listShipments(project).filter(({ state, files }) => {
    const isReplaced = Object.keys(files).some((file) => seen.has(file));
    for (const file of Object.keys(files)) seen.add(file);
    return state === 'waiting' && !isReplaced;
  });
  if (!waiting[0]) throw new UsageError('No ship is waiting for a decision. "realcheck log" shows the earlier ones.');
  if (waiting.length === 1) return waiting[0];
  const choices = waiting.map(({ id, files }) => `\n  ${id}  ${nameFiles(Object.keys(files))}`);
  throw new UsageError(`Several ships are waiting. Name one by its ID:${choices.join('')}`);
}

function findWaiting(workspace: Workspace, id: string | undefined): Shipment {
  if (id === undefined) return onlyWaiting(workspace);
  const shipment = loadShipment(workspace.project, id);
  if (!shipment) throw new UsageError(`There is no ship ${id} here. "realcheck log" shows their IDs.`);
  if (shipment.state === 'waiting') return shipment;
  throw new UsageError(
    `Ship ${id} is not waiting for a decision: its state is ${shipment.state}. Ship the change again if you want it.`,
  );
}

function recordDecision({ project }: Workspace, shipment: Shipment, decision: 'approval' | 'rejection'): void {
  const argsPreview = preview(`${shipment.message} (${nameFiles(Object.keys(shipment.files))})`);
  const by = callingAgent(process.env) ? 'host' : 'person';
  const events = decisionEvents({ sessionId: shipment.sessionId, tool: 'ship', decision, argsPreview, by });
  record(project, ...events.map((event) => ({ ...event, shipId: shipment.id })));
}

/** Commits a change that passed every stage and waits for a person. The commit is verified like any other. */
export function approveShipment(workspace: Workspace, id: string | undefined): Promise<Shipment> {
  return withRecovery(workspace, async (recovered) => {
    const isRepeat = recovered?.approvedByPerson && recovered.id === (id ?? recovered.id);
    if (isRepeat && recovered.commit) return recovered;
    const shipment = findWaiting(workspace, id);
    requireQuietRepository(workspace);
    const stale = staleFiles(workspace, shipment, headOf(workspace));
    if (stale.length > 0)
      throw new UsageError(`${nameFiles(stale)} changed since ship ${shipment.id} was scored. Ship it again.`);
    vetShipChecks(workspace, shipment.plan);
    recordDecision(workspace, shipment, 'approval');
    return commitShipment(workspace, { ...shipment, approvedByPerson: true });
  });
}

export function rejectShipment(workspace: Workspace, id: string | undefined): Promise<Shipment> {
  return withRecovery(workspace, () => {
    const shipment = findWaiting(workspace, id);
    recordDecision(workspace, shipment, 'rejection');
    return closeShipment(workspace, { ...shipment, state: 'rejected' });
  });
}
