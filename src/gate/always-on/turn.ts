import fs from 'node:fs';
import * as z from 'zod/mini';
import { recallSnapshot } from '../../git/snapshot.ts';
import { readTree, type Tree } from '../../git/tree.ts';
import { defineFormat, migrationsOfField, readStored } from '../../project/formats/stored.ts';
import type { Project } from '../../project/paths.ts';
import { startOf } from '../../run/arrivals/follow-commits.ts';
import { stopRun } from '../../run/lifecycle.ts';
import { isFinal, type Run, runFormat, runSchema } from '../../run/schema.ts';
import { locateRun, turnPath } from '../../run/store.ts';
import { transition } from '../../run/transition.ts';
import { removeFile } from '../../system/files.ts';
import { beginRun, recordStart } from '../arm/begin-run.ts';
import { writeLastStop } from '../stop/last-stop.ts';
import { changedInTurn } from './changed-files.ts';

// The always-on gate. A prompt pins a run for its turn, which begins only if the turn changes a file.

export const turnFormat = defineFormat(z.object({ run: runSchema }), migrationsOfField('run', runFormat));

export function dropTurn(project: Project, session: string): void {
  removeFile(turnPath(project, session));
}

/** An unfinished always-on run gives way to whatever comes next in its session. Any other run is left alone. */
export async function cancelTurnRun(project: Project, run: Run | null, why: string): Promise<void> {
  if (run?.origin !== 'always' || isFinal(run)) return;
  await transition(project, run, (current) =>
    isFinal(current) ? current : stopRun(current, 'cancelled', why, Date.now()),
  );
}

/** True only when git shows it, so that a fault leaves the turn gated. */
function changedNothing(project: Project, pinned: Run, before: Tree | null): boolean {
  try {
    const tree = before && readTree(before.top, before);
    return (
      before !== null &&
      tree !== null &&
      changedInTurn(project, pinned, startOf(project, pinned, before, tree), tree).length === 0
    );
  } catch {
    // The stop meets the same fault, and blocks with its cause.
    return false;
  }
}

function beginPinnedRun(project: Project, session: string): void {
  const pinned = readStored(turnPath(project, session), turnFormat)?.run;
  if (!pinned) return;
  const other = locateRun(project, session)?.run;
  if (other && (!isFinal(other) || other.armedAt > pinned.armedAt)) return;
  const before = recallSnapshot(project, pinned.snapshot)?.tree ?? null;
  if (changedNothing(project, pinned, before)) return;
  const run = { ...pinned, deadline: Date.now() + pinned.limits.durationMs };
  if (!beginRun(project, run)) return;
  recordStart(project, run);
  writeLastStop(project, run, { reason: null, tree: before });
}

/** At a stop: begins the turn's run if the turn changed a file, and the session has armed no run meanwhile. */
export function endTurn(project: Project, session: string): void {
  if (!fs.existsSync(turnPath(project, session))) return;
  try {
    beginPinnedRun(project, session);
  } finally {
    // Removed last, so that a hook which is killed, or fires twice at once, finds either the pin or its run.
    dropTurn(project, session);
  }
}
