import path from 'node:path';
import { dropOrphans } from '../git/vault.ts';
import { parseJson } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { DAY } from '../system/duration.ts';
import { listDir, pruneDir, readText } from '../system/files.ts';
import { removeIfAllowed, statOf } from '../system/lenient-files.ts';
import { archiveRun, STATE_SUFFIX } from './list.ts';
import { isFinal, type Run } from './schema.ts';
import { archiveDir, peekRun, runPath, withRunLock } from './store.ts';

// What old sessions leave behind. Nothing goes that a stop, an approval or a waiting ship may still need.

export const RUN_SNAPSHOT = 'run-';
export const TURN_SNAPSHOT = 'turn-';
const RUN_SNAPSHOTS_KEPT = 30;
const SESSION_KEPT_MS = 14 * DAY;

interface Holder {
  state?: string;
  snapshot?: string | null;
  armedIn?: Holder | null;
  run?: Holder;
}

/** Reads just the fields that keep a snapshot, so that a file of any version counts. */
function holdersIn(dir: string, suffix: string, inside = ''): Holder[] {
  const files = listDir(dir).filter((name) => name.endsWith(suffix));
  return files.flatMap((name) => (parseJson(readText(path.join(dir, name, inside)) ?? '') as Holder | undefined) ?? []);
}

function snapshotsOf(holder: Holder): unknown[] {
  const { snapshot, armedIn } = holder.run ?? holder;
  return [snapshot, armedIn?.snapshot];
}

function isOlder(file: string, ageMs: number): boolean {
  return Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > ageMs;
}

/** The snapshots of the turns under way, and of the ships that have not ended. */
function snapshotsInUse(project: Project): unknown[] {
  const ships = holdersIn(statePath(project, 'ships'), '', 'shipment.json');
  const open = ships.filter(({ state = '' }) => !['committed', 'failed', 'rejected'].includes(state));
  const turns = holdersIn(statePath(project, 'turns'), '.json');
  return [...open, ...turns].flatMap(snapshotsOf);
}

function isSettled(run: Run | null): run is Run {
  return run !== null && isFinal(run) && run.state !== 'needs-review';
}

function archiveOldSessions(project: Project): void {
  for (const name of listDir(statePath(project, 'turns'))) {
    const pin = statePath(project, 'turns', name);
    if (isOlder(pin, SESSION_KEPT_MS)) removeIfAllowed(pin);
  }
  for (const name of listDir(statePath(project, 'runs')).filter((entry) => entry.endsWith(STATE_SUFFIX))) {
    const key = name.slice(0, -STATE_SUFFIX.length);
    if (!isOlder(runPath(project, key, 'state.json'), SESSION_KEPT_MS)) continue;
    withRunLock(project, key, () => {
      const run = peekRun(project, key);
      if (isSettled(run)) archiveRun(project, run);
    });
  }
}

/** Drops the snapshots of `session`'s earlier turns, and what sessions of two weeks ago have left. */
export function pruneTurns(project: Project, session: string): void {
  archiveOldSessions(project);
  const lastRuns = holdersIn(statePath(project, 'runs'), STATE_SUFFIX);
  const needed = new Set([...snapshotsInUse(project), ...lastRuns.flatMap(snapshotsOf)]);
  for (const name of listDir(statePath(project, 'snapshots'))) {
    if (!name.startsWith(TURN_SNAPSHOT) || needed.has(name)) continue;
    const dir = statePath(project, 'snapshots', name);
    const isOwn = name.slice(0, name.lastIndexOf('-')) === `${TURN_SNAPSHOT}${session}`;
    // Another session may be about to pin the one that it has just taken.
    if (isOwn || isOlder(dir, DAY)) removeIfAllowed(dir);
  }
  dropOrphans(project, 'snapshots');
}

/** Keeps the snapshots of the latest armed runs, and of any that is unfinished or may be approved. */
export function pruneRuns(project: Project): void {
  archiveOldSessions(project);
  const snapshots = statePath(project, 'snapshots');
  if (listDir(snapshots).length <= RUN_SNAPSHOTS_KEPT) return;
  const runs = [statePath(project, 'runs'), archiveDir(project)].flatMap((dir) => holdersIn(dir, STATE_SUFFIX));
  const open = runs.filter((run) => !isSettled(run as Run));
  const needed = new Set([...snapshotsInUse(project), ...open.flatMap(snapshotsOf)]);
  pruneDir(snapshots, RUN_SNAPSHOTS_KEPT, (name) => !name.startsWith(RUN_SNAPSHOT) || needed.has(name));
}
