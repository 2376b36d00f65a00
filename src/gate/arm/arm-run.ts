import { STOP_TIME_MS } from '../../check/deadline.ts';
import { describeLostServices, pinEnv } from '../../check/environment/pinned.ts';
import { describeWithheld } from '../../check/environment/scrub.ts';
import { takeSnapshot } from '../../git/snapshot.ts';
import { readTree, type Tree, visibleTree } from '../../git/tree.ts';
import { configHome } from '../../git/worktrees.ts';
import { loadConfig } from '../../project/config/load.ts';
import { ensureStateDir, type Project } from '../../project/paths.ts';
import { loggingCheck } from '../../run/changes/call-log.ts';
import { type ListedRun, listRuns } from '../../run/list.ts';
import { pruneRuns, RUN_SNAPSHOT } from '../../run/prune.ts';
import { writeRunFile } from '../../run/run-file.ts';
import type { Run } from '../../run/schema.ts';
import { loadRun, runPath, updateRun } from '../../run/store.ts';
import { settleDeadline } from '../../run/transition.ts';
import { UsageError } from '../../system/errors.ts';
import { withLock } from '../../system/lock.ts';
import { cancelTurnRun } from '../always-on/turn.ts';
import { writesSince } from '../stop/check-writes.ts';
import { writeLastStop } from '../stop/last-stop.ts';
import { sortBaselineWrites, takeBaseline } from './baseline.ts';
import { beginRun, recordStart, refuseOverUnfinished, withdrawRun } from './begin-run.ts';
import { type ArmRequest, type Owner, pinRun } from './pin-run.ts';

/** Whether two runs cannot both exist: a session has one run, and a project has one that waits for a session. */
function isRival(run: Run, { project, run: other, archived }: ListedRun): boolean {
  if (archived) return false;
  if (run.session) return other.session === run.session;
  return (
    project.root === run.root && [run, other].every(({ state, origin }) => state === 'pending' && origin === 'setup')
  );
}

/** Starts the run's clock, and stores it with a snapshot of `tree`. */
async function storeRun(project: Project, pinned: Run, tree: Tree | null): Promise<Run> {
  const snapshot = tree && `${RUN_SNAPSHOT}${pinned.id}`;
  if (tree && snapshot) takeSnapshot(project, snapshot, tree);
  const now = Date.now();
  const run = { ...pinned, snapshot, armedAt: now, deadline: now + pinned.limits.durationMs };
  await cancelTurnRun(project, loadRun(project, run.key), 'an armed run took its place');
  beginRun(project, run);
  writeRunFile(project, run);
  writeLastStop(project, run, { reason: null, tree });
  return run;
}

type Measure = (run: Run) => Promise<Pick<Run, 'baseline' | 'check'>>;

/** No agent is at work yet, so whatever the baseline writes belongs to the files that the run starts from. */
async function startAfterBaseline(project: Project, pinned: Run, before: Tree | null, measure: Measure): Promise<Run> {
  const measured = await measure(pinned);
  const { tree, created } = writesSince(before);
  return storeRun(project, { ...pinned, ...measured, outputs: created }, tree);
}

/** Hosts do not wait for a slow command, and may kill it, so the session is gated before its baseline begins. */
async function startBeforeBaseline(project: Project, pinned: Run, tree: Tree | null, measure: Measure): Promise<Run> {
  const earlier = loadRun(project, pinned.key);
  // An early stop waits here, rather than run a second suite beside the first.
  return withLock(runPath(project, pinned.key, 'stop.lock'), STOP_TIME_MS, async () => {
    const run = await storeRun(project, pinned, tree);
    const measured = await loggingCheck(project, run.id, () => measure(run)).catch((error: unknown) => {
      withdrawRun(project, run, earlier);
      throw error;
    });
    const writes = writesSince(tree);
    writeLastStop(project, run, { reason: null, tree: writes.tree });
    const learned = { ...measured, ...sortBaselineWrites(project, { ...run, ...measured }, writes) };
    const spent = measured.baseline?.durationMs ?? 0;
    return (
      updateRun(project, run, (current) => ({ ...current, ...learned, deadline: current.deadline + spent })) ?? run
    );
  });
}

export interface ArmSteps {
  /** Installs what is missing, and gives the files that it wrote. */
  prepare(): Promise<string[]>;
  /** Shows a line before the first check runs. */
  tell(line: string): void;
}

/** Why the pinned run takes no baseline here, or null. */
function baselineObstacle({ check }: Run): string | null {
  const lost = check && describeLostServices(check, pinEnv(process.env).services);
  return lost && `No baseline is taken, since in this shell ${lost}.`;
}

/** Arms a run. Whatever can be refused is refused before anything is written. */
export async function armRun(project: Project, request: ArmRequest, owner: Owner, steps: ArmSteps): Promise<Run> {
  const config = loadConfig(configHome(project));
  const pinned = pinRun(project, config, request, owner);
  const { runs } = listRuns(project);
  for (const rival of runs.filter((listed) => isRival(pinned, listed))) {
    refuseOverUnfinished(await settleDeadline(rival.project, rival.run));
  }
  const found = visibleTree(project, pinned.cwd);
  if (!found && (pinned.prove || pinned.ship))
    throw new UsageError('--prove and --ship need a git repository. Run "git init", or leave them out.');

  const installed = await steps.prepare();
  ensureStateDir(project);
  const tree = found && installed.length > 0 ? readTree(pinned.cwd, found) : found;
  const { check } = pinned;
  const obstacle = request.baseline && baselineObstacle(pinned);
  for (const line of [check && describeWithheld(check, process.env), obstacle]) if (line) steps.tell(line);

  const isAuto = request.timeoutMs === undefined && config.verification.timeout === 'auto';
  const start = pinned.session && pinned.origin === 'setup' ? startBeforeBaseline : startAfterBaseline;
  const run =
    check && request.baseline && !obstacle
      ? await start(project, pinned, tree, (measured) => takeBaseline(project, measured, check, isAuto))
      : await storeRun(project, pinned, tree);
  if (run.session) recordStart(project, run);
  pruneRuns(project);
  return run;
}
