import fs from 'node:fs';
import { type CheckSpec, checkSpec } from '../../check/spec.ts';
import { siblingProjects } from '../../git/worktrees.ts';
import { callingAgent, type HostName } from '../../hosts/index.ts';
import { sanitize } from '../../output/sanitize.ts';
import type { Config } from '../../project/config/schema.ts';
import type { Project } from '../../project/paths.ts';
import { reviewSettings } from '../../review/settings.ts';
import type { Run } from '../../run/schema.ts';
import { sessionStartedAt } from '../../run/sessions.ts';
import { UsageError } from '../../system/errors.ts';
import { asHostHasIt } from './host-env.ts';
import { newRun } from './new-run.ts';
import { vetCheck } from './vet-check.ts';

/** What the flags of `setup-autonomous` and `run` ask for. Whatever is left out comes from config. */
export interface ArmRequest {
  goal?: string;
  command?: string;
  /** The check when neither the flags nor config name one. */
  fallbackCommand?: string;
  cwd: string;
  timeoutMs?: number;
  promise?: string;
  durationMs?: number;
  maxIterations?: number;
  baseline: boolean;
  prove: boolean;
  ship: boolean;
  /** False turns the review off, whatever config says. */
  review?: boolean;
  tasks: string[];
  passEnv: string[];
  allowTestChanges: string[];
  allowKnownFailures?: boolean;
  mustPass?: string[];
  /** The agent from whose shell the request comes. */
  byAgent?: { session: string | null };
}

/** With no session the run is pending. A pending run of origin `run` is taken only by a client given its key. */
export type Owner = Pick<Run, 'session' | 'clientPid'> & { host: HostName | null; origin: 'setup' | 'run' };

function pinCheck(config: Config, request: ArmRequest): CheckSpec | null {
  const command = request.command ?? config.verification.command ?? request.fallbackCommand;
  if (command === undefined) return null;
  const spec = checkSpec(config, command, request.cwd);
  return { ...spec, timeoutMs: request.timeoutMs ?? spec.timeoutMs, passEnv: [...spec.passEnv, ...request.passEnv] };
}

/** The worktrees where the session's hooks fire; the main one when that is not known. */
export function linksFor(project: Project, session: string | null): string[] {
  if (!session) return [];
  const siblings = siblingProjects(project);
  const serving = siblings.filter((sibling) => sessionStartedAt(sibling, session) > 0);
  const links = serving.length > 0 || sessionStartedAt(project, session) > 0 ? serving : siblings.slice(0, 1);
  return links.map(({ root }) => root);
}

function defaultGoal(tasks: string[], check: CheckSpec | null): string {
  if (tasks.length > 0) return 'Finish the tasks.';
  if (check) return 'Make the check pass.';
  throw new UsageError('There is nothing to hold the run to. Add --verification-command, --goal or --task.');
}

/** The run that a request asks for, once everything in it has been vetted. Nothing is written. */
export function pinRun(project: Project, config: Config, request: ArmRequest, owner: Owner): Run {
  const { cwd, prove, ship, allowTestChanges } = request;
  if (!fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`${cwd} is not a directory. Correct --verification-cwd.`);
  }
  const declared = pinCheck(config, request);
  const check = declared && request.byAgent ? asHostHasIt(project, request.byAgent.session, declared) : declared;
  if (check) vetCheck(project, check, config.guard.allow, config.verification.retries);
  else if (prove || ship) throw new UsageError('--prove and --ship need a check. Add --verification-command.');
  else if (owner.origin === 'run' && request.tasks.length === 0 && !request.promise)
    throw new UsageError(
      'No check is configured or was found, so nothing could verify the run. Add --verification-command.',
    );
  const { allowKnownFailures = config.verification.allowKnownFailures, mustPass = [] } = request;
  if (mustPass.length > 0 && !(check && request.baseline))
    throw new UsageError('--must-pass needs a check and its baseline to find the test. Give those, or leave it out.');
  // Redacted once, here: the hooks may lack the variable that gives a secret away.
  const tasks = request.tasks.map((task) => sanitize(task));
  const goal = request.goal ? sanitize(request.goal) : defaultGoal(tasks, check);
  const limits = {
    durationMs: request.durationMs ?? config.limits.duration,
    maxIterations: request.maxIterations ?? config.limits.maxIterations,
    stall: config.limits.stall,
  };
  const review = reviewSettings(config, request.review);
  const pin = {
    review,
    goal,
    cwd,
    check,
    tasks,
    prove,
    ship,
    allowTestChanges,
    waivedByAgent: allowTestChanges.length > 0 && callingAgent(process.env) !== null,
    limits,
    promise: request.promise ?? null,
  };
  const toleration = { allowKnownFailures, mustPass };
  return newRun(
    project,
    config,
    { ...owner, ...pin, ...toleration, links: linksFor(project, owner.session) },
    Date.now(),
  );
}
