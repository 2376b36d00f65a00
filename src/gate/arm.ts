import fs from 'node:fs';
import { runCheck } from '../check/run-check.ts';
import { AUTO_TIMEOUT_MS, type CheckSpec } from '../check/spec.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { readTree, type Tree, visibleTree } from '../git/tree.ts';
import { siblingProjects } from '../git/worktrees.ts';
import { type ListedRun, listRuns } from '../run/list.ts';
import { writeRunFile } from '../run/run-file.ts';
import { isFinal, type Run } from '../run/schema.ts';
import { loadRun } from '../run/store.ts';
import { eventOwner, settleDeadline } from '../run/transition.ts';
import { loadConfig } from '../store/config.ts';
import type { Config } from '../store/config-schema.ts';
import { MINUTE } from '../store/duration.ts';
import { UsageError } from '../store/errors.ts';
import { pruneDir } from '../store/files.ts';
import { configPath, ensureStateDir, isInstalled, type Project, statePath } from '../store/project.ts';
import { beginRun, refuseOverUnfinished } from './begin-run.ts';
import { writeLastStop } from './last-stop.ts';
import { writesOf } from './outputs.ts';
import { type ArmRequest, type Owner, planRun } from './plan-run.ts';
import { recordCheck } from './realcheck-gate.ts';
import { cancelTurnRun } from './turn.ts';
import { longestTimeout, refuseMissingRunner } from './vet-check.ts';

const AUTO_BASELINE_MS = 30 * MINUTE;
const SNAPSHOTS_KEPT = 30;
const RUN_SNAPSHOT = 'run-';

async function withBaseline(project: Project, run: Run, check: CheckSpec, isAuto: boolean): Promise<Run> {
  const result = await runCheck(isAuto ? { ...check, timeoutMs: AUTO_BASELINE_MS } : check);
  refuseMissingRunner(result);
  const request = { project, check, guardAllow: run.guardAllow, retries: 0, owner: eventOwner(run) };
  const baseline = recordCheck({ ...request, trigger: 'baseline' }, result, 0);
  const auto = Math.min(Math.max(AUTO_TIMEOUT_MS, 2 * result.durationMs), longestTimeout(run.retries));
  return { ...run, baseline, check: isAuto ? { ...check, timeoutMs: auto } : check };
}

/** A fresh worktree lacks an uncommitted config, which installing is about to copy from the main one. */
function configFor(project: Project): Promise<Config> {
  const homes = isInstalled(project) ? [project] : [project, ...siblingProjects(project)];
  return loadConfig(homes.find((home) => fs.existsSync(configPath(home))) ?? project);
}

/** A session has one run, and one run in a project waits for whichever session starts next. */
function isRival(run: Run, { project, run: other, archived }: ListedRun): boolean {
  if (archived) return false;
  if (run.session) return other.session === run.session;
  return (
    project.root === run.root && [run, other].every(({ state, origin }) => state === 'pending' && origin === 'setup')
  );
}

/** Spares the snapshots that a stop or an approval may still compare with. */
function pruneSnapshots(project: Project, runs: ListedRun[]): void {
  const open = runs.filter(({ run, archived }) => !isFinal(run) || (run.state === 'needs-review' && !archived));
  const needed = new Set(open.map(({ run }) => run.snapshot));
  const isSpared = (name: string): boolean => !name.startsWith(RUN_SNAPSHOT) || needed.has(name);
  pruneDir(statePath(project, 'snapshots'), SNAPSHOTS_KEPT, isSpared);
}

/** Snapshots the files as the baseline left them, so that what the check writes is not taken for the agent's work. */
async function startRun(project: Project, planned: Run, beforeBaseline: Tree | null): Promise<Run> {
  const tree = beforeBaseline && planned.baseline ? readTree(planned.cwd, beforeBaseline) : beforeBaseline;
  const outputs = writesOf(beforeBaseline, tree, []).created;
  const snapshot = tree && `${RUN_SNAPSHOT}${planned.id}`;
  if (tree && snapshot) takeSnapshot(project, snapshot, tree);
  const now = Date.now();
  const run = { ...planned, snapshot, outputs, armedAt: now, deadline: now + planned.limits.durationMs };
  await cancelTurnRun(project, loadRun(project, run.key), 'an armed run took its place');
  beginRun(project, run);
  writeRunFile(project, run);
  writeLastStop(project, run, { reason: null, tree });
  return run;
}

/** Checks everything that can be checked before anything is written. `prepare` then installs what is missing. */
export async function armRun(
  project: Project,
  request: ArmRequest,
  owner: Owner,
  prepare: () => Promise<string[]>,
): Promise<Run> {
  const config = await configFor(project);
  const planned = planRun(project, config, request, owner);
  const { runs } = listRuns(project);
  for (const rival of runs.filter((listed) => isRival(planned, listed))) {
    refuseOverUnfinished(await settleDeadline(rival.project, rival.run));
  }
  const found = visibleTree(project, planned.cwd);
  if (!found && (planned.prove || planned.ship))
    throw new UsageError('--prove and --ship need a git repository. Run "git init", or leave them out.');

  const installed = await prepare();
  ensureStateDir(project);
  const tree = found && installed.length > 0 ? readTree(planned.cwd, found) : found;
  const isAuto = request.timeoutMs === undefined && config.verification.timeout === 'auto';
  const { check } = planned;
  const measured = check && request.baseline ? await withBaseline(project, planned, check, isAuto) : planned;
  const run = await startRun(project, measured, tree);
  pruneSnapshots(project, runs);
  return run;
}
