import { diffCommits, pathsOf } from '../git/diff.ts';
import { headOf } from '../git/repository.ts';
import { loadSnapshot } from '../git/snapshot.ts';
import { sanitize } from '../output/sanitize.ts';
import { type Project, projectAt } from '../project/paths.ts';
import { loggingCheck } from '../run/changes/call-log.ts';
import { writeReport } from '../run/report/conclude.ts';
import { brief } from '../run/report/wording.ts';
import type { Run } from '../run/schema.ts';
import { updateRun } from '../run/store.ts';
import { redact } from '../secrets/redact.ts';
import { describeError } from '../system/errors.ts';
import { messageFromGoal } from './commit/message.ts';
import { NothingToShip } from './select/select-files.ts';
import { ship } from './ship.ts';
import type { Shipment } from './shipment.ts';
import { changesSince } from './undo/saved-files.ts';
import { describeCause, describeLeftOut, describeShipment, describeSummary } from './wording.ts';
import { openWorkspace, type Workspace } from './workspace.ts';

const CAUSE_CHARS = 300;

export interface ShipResult {
  shipped: boolean;
  /** For the receipt and the report. */
  line: string;
  /** What failed, with its output, for the report alone. */
  log?: string;
  /** Why a git hook rejected the commit, which the agent may be able to fix. */
  rejection?: string;
}

function resultOf(shipment: Shipment, isHooksDoing: boolean): ShipResult {
  const cause = describeCause(shipment);
  return {
    shipped: shipment.state === 'committed',
    line: `Ship: ${describeSummary(shipment)}${cause ? ` Cause: ${brief(cause, CAUSE_CHARS)}` : ''}`,
    log: shipment.errors.join('\n') || undefined,
    rejection: isHooksDoing ? describeShipment(shipment) : undefined,
  };
}

/** The agent may have committed or shipped its work itself. */
function isCommitted(workspace: Workspace, run: Run): boolean {
  const start = loadSnapshot(projectAt(run.root), run.snapshot)?.tree.head;
  const committed = new Set(start ? pathsOf(diffCommits(workspace.top, start, headOf(workspace))) : []);
  const others = new Set(run.changedByOthers);
  return run.changed.some((file) => committed.has(file) && !others.has(file));
}

/** A hook that fixes files rejects the commit that lacked the fix. The second try checks and commits the fixed files. */
async function shipTwiceIfFixed(workspace: Workspace, run: Run): Promise<ShipResult> {
  const message = messageFromGoal(redact(run.goal));
  const request = { message, paths: [], runName: {}, tests: [], rollback: false, dryRun: false, verifiedRun: run };
  const attempt = (): Promise<Shipment | null> =>
    ship(workspace, request).catch((error: unknown) => {
      if (error instanceof NothingToShip) return null;
      throw error;
    });
  const first = await attempt();
  if (!first) {
    const shipped = isCommitted(workspace, run);
    const verdict = shipped ? 'The change is committed already.' : 'The agent left nothing to commit.';
    return { shipped, line: `Ship: ${verdict}${describeLeftOut(run.changedByOthers)}` };
  }
  if (!first.rejectedByHook) return resultOf(first, false);
  const second = changesSince(workspace.top, first.files).length > 0 ? await attempt() : null;
  // If the hook's fixes fail a stage, the working tree is now red, so that goes back to the agent too.
  return second ? resultOf(second, second.state === 'failed' && !second.commit) : resultOf(first, true);
}

/** Ships a run that has just been verified. */
export async function shipAfterRun(project: Project, run: Run): Promise<ShipResult> {
  try {
    const workspace = openWorkspace(projectAt(run.worktree ?? project.root), () => {});
    // Logged like a check, so that what a hook writes is not taken for a person's edit at the next stop.
    const result = await loggingCheck(project, run.id, () => shipTwiceIfFixed(workspace, run));
    return { ...result, line: sanitize(result.line) };
  } catch (error) {
    // The run is verified whatever becomes of its commit.
    return { shipped: false, line: `Ship did not finish: ${brief(sanitize(describeError(error)), CAUSE_CHARS)}` };
  }
}

/** Notes in the run and its report how its ship ended. */
export function noteShip(project: Project, run: Run, { shipped, line, log }: ShipResult): void {
  const noted = updateRun(project, run, (current) => ({
    ...current,
    shipped,
    shipLog: log && sanitize(log),
    notes: [...current.notes, line],
  }));
  if (noted) writeReport(project, noted);
}
