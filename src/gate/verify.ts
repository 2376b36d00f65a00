import { isAccepted, type StoredCheck } from '../check/result.ts';
import { forgetResults } from '../check/reuse/forget.ts';
import { checkSpec } from '../check/spec.ts';
import { configHome } from '../git/worktrees.ts';
import { callingAgent } from '../hosts/index.ts';
import { loadConfig } from '../project/config/load.ts';
import { type Env, ensureStateDir, type Project } from '../project/paths.ts';
import { tolerationOf } from '../run/known-failures.ts';
import { type RunName, selectRun } from '../run/select.ts';
import { redact } from '../secrets/redact.ts';
import { UsageError } from '../system/errors.ts';
import { type AuditedCheck, runAuditedCheck } from './audited-check.ts';
import { followRun } from './follow/follow-work.ts';
import { closeBreaker } from './stop/breaker.ts';

function configuredCheck(project: Project): AuditedCheck {
  const config = loadConfig(configHome(project));
  const { command, retries } = config.verification;
  if (!command)
    throw new UsageError(
      'There is no run, and no verification.command in .realcheck/config.yaml. Arm a run, or set that key.',
    );
  ensureStateDir(project);
  const run = { id: null, session: null, guardAllow: config.guard.allow, retries };
  return { project, run, check: checkSpec(config, command, project.root), trigger: 'verify' };
}

/** Runs the pinned check of a run, or without one the configured check. It ends nothing and spends no iteration. */
export async function verifyNow(
  here: Project,
  name: RunName & { fresh?: boolean },
  env: Env,
): Promise<StoredCheck & { command: string }> {
  const { project = here, run: stored, archived } = selectRun(here, name, env) ?? {};
  // Only the session's own folder says where it works.
  const cwd = stored?.session && callingAgent(env)?.session === stored.session ? here.root : undefined;
  const run = stored && followRun(project, stored, { here: project, cwd });
  if (run && !run.check) throw new UsageError(`Run ${run.id} has no check. Arm one with --verification-command.`);
  const request: AuditedCheck = run?.check
    ? { project, run, check: run.check, trigger: 'verify', tests: tolerationOf(project, run) }
    : configuredCheck(project);
  if (name.fresh) forgetResults(project);
  const result = await runAuditedCheck(request);
  if (result.refused !== undefined) throw new UsageError(`The verification command is refused: ${result.refused}`);
  if (run && !archived && isAccepted(result.check)) closeBreaker(project, run);
  return { command: redact(request.check.command), ...result.check };
}
