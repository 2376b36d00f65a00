import { siblingProjects } from '../git/worktrees.ts';
import { sanitize } from '../output/sanitize.ts';
import type { Project } from '../project/paths.ts';
import { type ListedRun, listRuns } from '../run/list.ts';
import { brief, nameFiles } from '../run/report/wording.ts';
import { UsageError } from '../system/errors.ts';
import { listShipments, type Shipment } from './shipment.ts';

type PlacedShipment = { project: Project; shipment: Shipment };

/** What a person can approve: a run that needs review, or a ship that waits. */
type Undecided = ListedRun | PlacedShipment;

const LISTED = 5;

/** A ship no longer counts once a later one has included any of its files. */
export function waitingShipments(project: Project): Shipment[] {
  const seen = new Set<string>();
  return listShipments(project).filter(({ state, files }) => {
    const isReplaced = Object.keys(files).some((file) => seen.has(file));
    for (const file of Object.keys(files)) seen.add(file);
    return state === 'waiting' && !isReplaced;
  });
}

function inEachWorktree(here: Project, list: (project: Project) => Shipment[]): PlacedShipment[] {
  return [here, ...siblingProjects(here)].flatMap((project) =>
    list(project).map((shipment) => ({ project, shipment })),
  );
}

function listUndecided(here: Project): Undecided[] {
  const ships = inEachWorktree(here, waitingShipments);
  return [...ships, ...listRuns(here).runs.filter(({ run, archived }) => run.state === 'needs-review' && !archived)];
}

function choices(items: Undecided[]): string {
  const lines = items.map((item) =>
    'shipment' in item
      ? `${item.shipment.id}  commits ${nameFiles(Object.keys(item.shipment.files))}`
      : `${item.run.id}  accepts the run "${brief(sanitize(item.run.goal), 80)}"`,
  );
  return lines
    .slice(0, LISTED)
    .map((line) => `\n  realcheck approve ${line}`)
    .join('');
}

/** The run or the ship with this ID, in any worktree and any state. */
export function findById(here: Project, id: string): Undecided | null {
  const ship = inEachWorktree(here, listShipments).find(({ shipment }) => shipment.id === id);
  return ship ?? listRuns(here).runs.find(({ run }) => run.id === id) ?? null;
}

/** What a person in a session means. Without an ID it is never another session's, which they may not have seen. */
export function findUndecided(here: Project, { id, session }: { id: string | undefined; session: string }): Undecided {
  if (id !== undefined) {
    const named = findById(here, id);
    if (named) return named;
    throw new UsageError(`There is no run or ship ${id} here. "realcheck status" lists the runs.`);
  }
  const all = listUndecided(here);
  const own = all.filter(
    (item) => (('shipment' in item ? item.shipment.sessionId : item.run.session) ?? session) === session,
  );
  if (own.length > 1) throw new UsageError(`More than one thing waits for you. Name one:${choices(own)}`);
  if (own[0]) return own[0];
  const elsewhere = all.length > 0 ? ` From other sessions:${choices(all)}` : '';
  throw new UsageError(`Nothing in this session waits for your decision.${elsewhere}`);
}
