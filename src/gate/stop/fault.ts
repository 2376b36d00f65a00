import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { sanitize } from '../../output/sanitize.ts';
import { DamagedFile } from '../../project/formats/stored.ts';
import type { Project } from '../../project/paths.ts';
import { livePath } from '../../run/live.ts';
import { brief } from '../../run/report/wording.ts';
import { isGated } from '../../run/schema.ts';
import { locateRun, type PlacedRun, recoverRun } from '../../run/store.ts';
import { revive } from '../../run/transition.ts';
import { describeError } from '../../system/errors.ts';
import { applyDecision, type StopOutcome } from './apply-decision.ts';
import { MAX_FAULT_BLOCKS } from './decide.ts';
import { BLOCK_PREFIX, describeFault, receipt } from './messages.ts';

function locateOrRecover(project: Project, session: string): PlacedRun | null {
  try {
    return locateRun(project, session);
  } catch (error) {
    const recovered = error instanceof DamagedFile ? recoverRun(project, session) : null;
    if (!recovered) throw error;
    return recovered;
  }
}

/**
 * Counts faults in the temporary folder, for when the run cannot be written. False at the limit, or if this fails too.
 */
function mayBlockAgain(project: Project, session: string): boolean {
  try {
    const { ino, mtimeMs } = fs.statSync(livePath(project, session));
    const stem = path.join(os.tmpdir(), `realcheck-fault-${session}-${ino}-${Math.round(mtimeMs)}`);
    let faults = 0;
    while (fs.existsSync(`${stem}.${faults}`)) faults++;
    if (faults >= MAX_FAULT_BLOCKS) return false;
    fs.writeFileSync(`${stem}.${faults}`, '', { flag: 'wx' });
    return true;
  } catch {
    return false;
  }
}

function causeOf(error: unknown): string {
  return brief(sanitize(describeError(error)), 600);
}

/** Lets the session stop, and tells the user that nothing was checked. */
export function giveUp(error: unknown): StopOutcome {
  const text = `realcheck: not verified. realcheck could not check the work: ${causeOf(error)}`;
  return { reply: { kind: 'notice', text } };
}

/** A fault of realcheck's own must neither pass a run nor trap its session. */
export async function handleFault(project: Project, session: string, error: unknown): Promise<StopOutcome | null> {
  const cause = causeOf(error);
  try {
    const placed = locateOrRecover(project, session);
    if (!placed) return null;
    // The verdict was stored, and only what follows it failed.
    if (!isGated(placed.run))
      return { reply: { kind: 'notice', text: `${receipt(placed.project, placed.run)} Then: ${cause}` } };
    await revive(placed.project, placed.run, undefined);
    return await applyDecision(placed, { now: Date.now(), moved: true, evidence: { kind: 'fault', cause } });
  } catch {
    if (!mayBlockAgain(project, session)) return giveUp(error);
    return { reply: { kind: 'block', reason: `${BLOCK_PREFIX} ${describeFault(cause)}` } };
  }
}
