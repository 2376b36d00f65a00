import * as z from 'zod/mini';
import { checkSpec } from '../check/spec.ts';
import { loadSnapshot, takeSnapshot } from '../git/snapshot.ts';
import { changedPaths, readTree, visibleTree } from '../git/tree.ts';
import type { HookEvent } from '../hosts/event.ts';
import type { HostName } from '../hosts/host.ts';
import { stopRun } from '../run/lifecycle.ts';
import { isFinal, isGated, type Run, runSchema } from '../run/schema.ts';
import { locateRun } from '../run/store.ts';
import { transition } from '../run/transition.ts';
import { loadConfig } from '../store/config.ts';
import { UsageError } from '../store/errors.ts';
import { pruneDir, removeFile } from '../store/files.ts';
import { type Project, statePath } from '../store/project.ts';
import { readDerived, writeStored } from '../store/stored.ts';
import { readLastStop, writeLastStop } from './last-stop.ts';
import { BLOCK_PREFIX } from './messages.ts';
import { newRun } from './new-run.ts';

// The always-on gate. A prompt pins a run for its turn, which begins only if the turn changes a file.

const ALWAYS_ON_BLOCKS = 3;
const TURN_SNAPSHOT = 'turn-';
const TURNS_KEPT = 50;
const turnSchema = z.object({ run: runSchema });

function turnPath(project: Project, session: string): string {
  return statePath(project, 'turns', `${session}.json`);
}

export function dropTurn(project: Project, session: string): void {
  removeFile(turnPath(project, session));
}

/** Hosts also send a block's reason, and news of a background task, as a prompt. */
function continuesTurn(prompt: string): boolean {
  return prompt.includes(BLOCK_PREFIX) || prompt.startsWith('<task-notification>');
}

export async function beginTurn(project: Project, host: HostName, { session, prompt = '' }: HookEvent): Promise<void> {
  const earlier = locateRun(project, session);
  const underWay = (earlier && isGated(earlier.run)) || readDerived(turnPath(project, session), turnSchema);
  if (underWay && continuesTurn(prompt)) return;
  dropTurn(project, session);
  if (earlier && !isFinal(earlier.run)) {
    if (earlier.run.origin !== 'always') return;
    await transition(earlier.project, earlier.run, (run) => stopRun(run, 'cancelled', 'a new turn began', Date.now()));
  }
  const config = await loadConfig(project);
  if (!config.gate.always) return;
  const { command } = config.verification;
  if (!command)
    throw new UsageError('gate.always is on, but verification.command is not set. Add it to .realcheck/config.yaml.');

  const last = earlier && readLastStop(earlier.project, earlier.run);
  const tree = visibleTree(project, project.root, last?.tree);
  const snapshot = tree && `${TURN_SNAPSHOT}${session}`;
  const known = earlier?.run.check?.command === command ? earlier.run : null;
  const outputs = known?.outputs ?? [];
  const isSame = last?.tree && tree && changedPaths(last.tree, tree, outputs).length === 0;
  const pin: Partial<Run> = {
    snapshot,
    outputs,
    // A turn that undoes its own changes has nothing left to do.
    warnedUnchanged: true,
    // The last turn's result is this turn's baseline, unless files changed in between.
    baseline: isSame ? (known?.lastCheck ?? null) : null,
    limits: { durationMs: config.limits.duration, maxIterations: ALWAYS_ON_BLOCKS, stall: config.limits.stall },
  };
  const check = checkSpec(config, command, project.root);
  const goal = 'Leave the check passing after the changes of this turn.';
  const run = newRun(
    project,
    config,
    { session, host, origin: 'always', goal, cwd: project.root, check, ...pin },
    Date.now(),
  );
  if (tree && snapshot) takeSnapshot(project, snapshot, tree);
  writeStored(turnPath(project, session), { run });
  pruneDir(statePath(project, 'turns'), TURNS_KEPT);
  pruneDir(statePath(project, 'snapshots'), TURNS_KEPT, (name) => !name.startsWith(TURN_SNAPSHOT));
}

/** At a stop: begins the turn's run if the turn changed a file, and the session has armed no run meanwhile. */
export async function endTurn(project: Project, session: string): Promise<void> {
  const pinned = readDerived(turnPath(project, session), turnSchema)?.run;
  dropTurn(project, session);
  if (!pinned) return;
  const other = locateRun(project, session)?.run;
  if (other && (!isFinal(other) || other.armedAt > pinned.armedAt)) return;
  const before = pinned.snapshot ? loadSnapshot(project, pinned.snapshot)?.tree : null;
  const tree = before && readTree(before.top, before);
  if (before && tree && changedPaths(before, tree, pinned.outputs).length === 0) return;
  const run = { ...pinned, deadline: Date.now() + pinned.limits.durationMs };
  const { beginRun } = await import('./begin-run.ts');
  await beginRun(project, run);
  writeLastStop(project, run, { reason: null, tree: before ?? null, wrote: [] });
}
