import { randomUUID } from 'node:crypto';
import { type ArmSteps, armRun } from '../gate/arm/arm-run.ts';
import type { ArmRequest } from '../gate/arm/pin-run.ts';
import { type Project, statePath } from '../project/paths.ts';
import { reactivate } from '../run/lifecycle.ts';
import { listRuns } from '../run/list.ts';
import { runFlag } from '../run/report/wording.ts';
import { isFinal, type Run } from '../run/schema.ts';
import { findRun, type RunName } from '../run/select.ts';
import { sessionStartedAt } from '../run/sessions.ts';
import type { PlacedRun } from '../run/store.ts';
import { settleDeadline, transition } from '../run/transition.ts';
import { UsageError } from '../system/errors.ts';
import { type Release, tryLock } from '../system/lock.ts';
import { isAlive } from '../system/process/table.ts';
import type { ClientSetup } from './client/setup.ts';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** A run that this process alone drives. */
export interface TakenRun extends PlacedRun {
  isNew: boolean;
  /** Whether the client is to resume the run's session rather than start it. */
  hasSession: boolean;
  release: Release;
}

function inUse(run: Run): UsageError {
  return new UsageError(
    `An agent is still at work on session ${run.key}. Wait for it, or run "realcheck cancel ${runFlag(run)}".`,
  );
}

function lockRun(project: Project, run: Run): Release {
  const release = tryLock(statePath(project, 'runs', `${run.id}.driver.lock`));
  if (!release) throw inUse(run);
  return release;
}

/** The unfinished run so named, in any worktree. Null when its session has none. */
export async function findUnfinished(project: Project, { run: id, session }: RunName): Promise<PlacedRun | null> {
  const listed = id
    ? findRun(project, id)
    : listRuns(project).runs.find(({ run, archived }) => run.key === session && !archived);
  if (!listed) return null;
  const run = await settleDeadline(listed.project, listed.run);
  if (!isFinal(run) && !listed.archived) return { project: listed.project, run };
  throw new UsageError(
    `Run ${run.id} has ended (${run.state}). To start another in its session, give --session ${run.key} and a --goal.`,
  );
}

export async function takeUnfinished({ project, run }: PlacedRun): Promise<TakenRun> {
  if (run.state === 'active' && run.clientPid !== null && isAlive(run.clientPid)) throw inUse(run);
  const release = lockRun(project, run);
  const resumed = await transition(project, run, (current) => reactivate(current, Date.now()));
  return { project, run: resumed ?? run, isNew: false, hasSession: run.session !== null, release };
}

/** No other session can take the run: its session's id is fixed in advance, or it is pending under a key that only this client gets. */
export async function takeNew(
  project: Project,
  request: ArmRequest,
  { host, client }: ClientSetup,
  named: string | undefined,
  steps: ArmSteps,
): Promise<TakenRun> {
  const session = named ?? (client.acceptsSessionId ? randomUUID() : null);
  const run = await armRun(project, request, { origin: 'run', host, session, clientPid: process.pid }, steps);
  const canStart = (id: string): boolean => client.acceptsSessionId && UUID.test(id) && !sessionStartedAt(project, id);
  return {
    project,
    run,
    isNew: true,
    hasSession: named !== undefined && !canStart(named),
    release: lockRun(project, run),
  };
}
