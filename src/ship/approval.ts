import { headOf, requireQuietRepository } from '../git/repository.ts';
import { callingAgent } from '../hosts/index.ts';
import { preview } from '../output/sanitize.ts';
import { decisionEvents, record } from '../project/events/record.ts';
import { nameFiles } from '../run/report/wording.ts';
import { UsageError } from '../system/errors.ts';
import { commitShipment, staleFiles } from './commit/commit.ts';
import { closeShipment } from './commit/journal.ts';
import { withRecovery } from './commit/recovery.ts';
import { loadShipment, type Shipment } from './shipment.ts';
import { waitingShipments } from './undecided.ts';
import { vetShipChecks } from './vet-checks.ts';
import { describeShipment } from './wording.ts';
import type { Workspace } from './workspace.ts';

type Decider = 'person' | 'host';

const caller = (): Decider => (callingAgent(process.env) ? 'host' : 'person');

/** Without an ID, the one change that waits. */
function onlyWaiting({ project }: Workspace): Shipment {
  const waiting = waitingShipments(project);
  if (!waiting[0])
    throw new UsageError(
      'No ship is waiting for a decision. "realcheck log" shows the earlier ones. To approve a run, give its ID.',
    );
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

function recordDecision(
  { project }: Workspace,
  shipment: Shipment,
  decision: 'approval' | 'rejection',
  by: Decider,
): void {
  const argsPreview = preview(`${shipment.message} (${nameFiles(Object.keys(shipment.files))})`);
  const events = decisionEvents({ sessionId: shipment.sessionId, tool: 'ship', decision, argsPreview, by });
  record(project, ...events.map((event) => ({ ...event, shipId: shipment.id })));
}

/** Commits a change that passed every stage and waits for a person. The commit is verified like any other. */
export function approveShipment(
  workspace: Workspace,
  id: string | undefined,
  by: Decider = caller(),
): Promise<Shipment> {
  return withRecovery(workspace, async (recovered) => {
    const isRepeat = recovered?.approvedByPerson && recovered.id === (id ?? recovered.id);
    if (isRepeat && recovered.commit) return recovered;
    const shipment = findWaiting(workspace, id);
    requireQuietRepository(workspace);
    const stale = staleFiles(workspace, shipment, headOf(workspace));
    if (stale.length > 0)
      throw new UsageError(`${nameFiles(stale)} changed since ship ${shipment.id} was scored. Ship it again.`);
    vetShipChecks(workspace, shipment.plan);
    recordDecision(workspace, shipment, 'approval', by);
    return commitShipment(workspace, { ...shipment, approvedByPerson: true });
  });
}

export function rejectShipment(
  workspace: Workspace,
  id: string | undefined,
  by: Decider = caller(),
): Promise<Shipment> {
  return withRecovery(workspace, () => {
    const shipment = findWaiting(workspace, id);
    recordDecision(workspace, shipment, 'rejection', by);
    return closeShipment(workspace, { ...shipment, state: 'rejected' });
  });
}

/** How a person's decision ended, and what comes next. */
export function describeDecided(shipment: Shipment): string {
  const next = shipment.state === 'committed' ? 'push it when you are ready.' : 'mend the change, and ship it again.';
  return `${describeShipment(shipment)}\nNext: ${next}`;
}
