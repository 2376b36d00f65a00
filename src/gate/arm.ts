import fs from 'node:fs';
import { runCheck } from '../check/run-check.ts';
import { AUTO_TIMEOUT_MS, type CheckSpec, checkSpec } from '../check/spec.ts';
import { takeSnapshot } from '../git/snapshot.ts';
import { readTree, visibleTree } from '../git/tree.ts';
import { siblingProjects } from '../git/worktrees.ts';
import type { HostName } from '../hosts/host.ts';
import { listRuns } from '../run/list.ts';
import { writeRunFile } from '../run/run-file.ts';
import { isFinal, type Run } from '../run/schema.ts';
import { sessionStartedAt } from '../run/sessions.ts';
import { eventOwner, settleDeadline } from '../run/transition.ts';
import { configPath, loadConfig } from '../store/config.ts';
import type { Config } from '../store/config-schema.ts';
import { MINUTE } from '../store/duration.ts';
import { UsageError } from '../store/errors.ts';
import { pruneDir } from '../store/files.ts';
import { ensureStateDir, isInstalled, type Project, statePath } from '../store/project.ts';
import { beginRun, refuseOverUnfinished } from './begin-run.ts';
import { writeLastStop } from './last-stop.ts';
import { newRun } from './new-run.ts';
import { writesOf } from './outputs.ts';
import { recordCheck } from './realcheck-gate.ts';
import { longestTimeout, refuseMissingRunner, vetCheck } from './vet-check.ts';

const AUTO_BASELINE_MS = 30 * MINUTE;
const SNAPSHOTS_KEPT = 30;
const RUN_SNAPSHOT = 'run-';

/** What the flags of `setup-autonomous` and `run` ask for. Whatever is left out comes from config. */
export interface ArmRequest {
  goal?: string;
  command?: string;
  cwd: string;
  timeoutMs?: number;
  promise?: string;
  durationMs?: number;
  maxIterations?: number;
  baseline: boolean;
  prove: boolean;
  ship: boolean;
  tasks: string[];
  passEnv: string[];
  allowTestChanges: string[];
}

/** With no session the run is pending. A pending run of origin `run` is taken only by a client given its key. */
export type Owner = Pick<Run, 'session' | 'clientPid'> & { host: HostName | null; origin: 'setup' | 'run' };

function pinCheck(config: Config, request: ArmRequest): CheckSpec | null {
  const command = request.command ?? config.verification.command;
  if (command === undefined) return null;
  const spec = checkSpec(config, command, request.cwd);
  return { ...spec, timeoutMs: request.timeoutMs ?? spec.timeoutMs, passEnv: [...spec.passEnv, ...request.passEnv] };
}

/** The worktrees where the session's hooks fire; the main one when that is not known. */
function linksFor(project: Project, session: string | null): string[] {
  if (!session) return [];
  const siblings = siblingProjects(project);
  const serving = siblings.filter((sibling) => sessionStartedAt(sibling, session) > 0);
  const links = serving.length > 0 || sessionStartedAt(project, session) > 0 ? serving : siblings.slice(0, 1);
  return links.map(({ root }) => root);
}

function plan(project: Project, config: Config, request: ArmRequest, owner: Owner): Run {
  const { cwd, tasks, prove, ship, allowTestChanges } = request;
  if (!fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${cwd} is not a directory. Correct --verification-cwd.`);
  }
  const check = pinCheck(config, request);
  if (check) vetCheck(project, check, config.guard.allow, config.verification.retries);
  else if (prove || ship) throw new UsageError('--prove and --ship need a check. Add --verification-command.');
  const goal = request.goal ?? (tasks.length > 0 ? 'Finish the tasks.' : check && 'Make the check pass.');
  if (!goal) throw new UsageError('There is nothing to hold the run to. Add --verification-command, --goal or --task.');
  const limits = {
    durationMs: request.durationMs ?? config.limits.duration,
    maxIterations: request.maxIterations ?? config.limits.maxIterations,
    stall: config.limits.stall,
  };
  const pin = { goal, cwd, check, tasks, prove, ship, allowTestChanges, limits, promise: request.promise ?? null };
  return newRun(project, config, { ...owner, ...pin, links: linksFor(project, owner.session) }, Date.now());
}

async function withBaseline(project: Project, run: Run, check: CheckSpec, isAuto: boolean): Promise<Run> {
  const result = await runCheck(isAuto ? { ...check, timeoutMs: AUTO_BASELINE_MS } : check);
  refuseMissingRunner(result);
  const request = { project, check, guardAllow: run.guardAllow, retries: 0, owner: eventOwner(run) };
  const baseline = await recordCheck({ ...request, trigger: 'baseline' }, result, 0);
  const auto = Math.min(Math.max(AUTO_TIMEOUT_MS, 2 * result.durationMs), longestTimeout(run.retries));
  return { ...run, baseline, check: isAuto ? { ...check, timeoutMs: auto } : check };
}

/** Checks everything that can be checked before anything is written. `prepare` then installs what is missing. */
export async function armRun(
  project: Project,
  request: ArmRequest,
  owner: Owner,
  prepare: () => Promise<string[]>,
): Promise<Run> {
  // A fresh worktree lacks an uncommitted config, which `prepare` is about to copy from the main one.
  const homes = isInstalled(project) ? [project] : [project, ...siblingProjects(project)];
  const config = await loadConfig(homes.find((home) => fs.existsSync(configPath(home))) ?? project);
  let run = plan(project, config, request, owner);
  const { runs } = listRuns(project);
  for (const { project: home, run: earlier, archived } of runs) {
    const rival = run.session
      ? earlier.session === run.session
      : owner.origin === 'setup' &&
        earlier.state === 'pending' &&
        earlier.origin === 'setup' &&
        home.root === project.root;
    if (rival && !archived) refuseOverUnfinished(await settleDeadline(home, earlier));
  }
  let before = visibleTree(project, run.cwd);
  if (!before && (run.prove || run.ship))
    throw new UsageError('--prove and --ship need a git repository. Run "git init", or leave them out.');
  const installed = await prepare();
  ensureStateDir(project);
  if (before && installed.length > 0) before = readTree(run.cwd, before);

  if (run.check && request.baseline) {
    run = await withBaseline(
      project,
      run,
      run.check,
      request.timeoutMs === undefined && config.verification.timeout === 'auto',
    );
  }
  // The snapshot follows the baseline, so that what the check itself writes is not taken for the agent's work.
  const tree = before && run.baseline ? readTree(run.cwd, before) : before;
  const writes = writesOf(before, tree, []);
  const now = Date.now();
  const snapshot = tree && `${RUN_SNAPSHOT}${run.id}`;
  run = { ...run, snapshot, outputs: writes.created, armedAt: now, deadline: now + run.limits.durationMs };
  if (tree && snapshot) takeSnapshot(project, snapshot, tree);
  await beginRun(project, run);
  await writeRunFile(project, run);
  writeLastStop(project, run, { reason: null, tree, wrote: writes.changed });

  const needed = new Set(
    runs
      .filter((listed) => !isFinal(listed.run) || (listed.run.state === 'needs-review' && !listed.archived))
      .map((listed) => listed.run.snapshot),
  );
  pruneDir(
    statePath(project, 'snapshots'),
    SNAPSHOTS_KEPT,
    (name) => !name.startsWith(RUN_SNAPSHOT) || needed.has(name),
  );
  return run;
}
