import { type CheckResult, type StoredCheck, toStoredCheck } from '../check/result.ts';
import { liveSite } from '../check/site.ts';
import type { CheckSpec } from '../check/spec.ts';
import { classifyCommand } from '../guard/classify.ts';
import type { RunHistory } from '../guard/verdict.ts';
import { preview } from '../output/sanitize.ts';
import { decisionEvents, record } from '../project/events/record.ts';
import { type Project, statePath } from '../project/paths.ts';
import { loggingCheck } from '../run/changes/call-log.ts';
import { liveRun } from '../run/live.ts';
import { runHistory } from '../run/run-history.ts';
import { redact } from '../secrets/redact.ts';
import { pruneDir, writeAtomic } from '../system/files.ts';

const LOGS_KEPT = 200;

export interface AuditedCheck {
  project: Project;
  check: CheckSpec;
  guardAllow: string[];
  retries: number;
  trigger: 'baseline' | 'stop' | 'verify';
  owner: { sessionId: string | null; runId: string | null };
  signal?: AbortSignal;
}

export type AuditedResult = { refused: string } | { refused?: undefined; check: StoredCheck };

/** Why the guard will not run this check, or null. It is asked every time, since the scripts it names can change. */
export function guardRefusal(project: Project, check: CheckSpec, allow: string[], run?: RunHistory): string | null {
  const verdict = classifyCommand(check.command, {
    as: 'check',
    cwd: check.cwd,
    root: project.root,
    env: process.env,
    allow,
    run,
  });
  return verdict.allowed ? null : verdict.reason;
}

/** With the run's history, the guard allows the user's own reset commands and refuses those that the agent added. */
function refusalInRun({ project, check, guardAllow, owner }: AuditedCheck): string | null {
  const live = owner.sessionId === null ? null : liveRun(project, owner.sessionId);
  return guardRefusal(project, check, guardAllow, live ? runHistory(live) : undefined);
}

/** Null when the log cannot be written, since a full disk must not change a verdict. */
function saveLog(project: Project, { owner, trigger }: AuditedCheck, log: string): string | null {
  if (!log) return null;
  const file = statePath(project, 'logs', `${owner.runId ?? 'check'}-${trigger}-${Date.now().toString(36)}.log`);
  try {
    writeAtomic(file, log);
    pruneDir(statePath(project, 'logs'), LOGS_KEPT);
    return file;
  } catch {
    return null;
  }
}

/** Saves a result's log and audits it. */
export function recordCheck(request: AuditedCheck, result: CheckResult): StoredCheck {
  const { project, owner, trigger } = request;
  const check = toStoredCheck(result, saveLog(project, request, result.log));
  const { command, cwd } = request.check;
  const { passed, ending, durationMs, counts, digest } = check;
  record(project, {
    type: 'gate.check',
    ...owner,
    trigger,
    command,
    cwd,
    passed,
    ending,
    durationMs,
    counts,
    digest,
  });
  return check;
}

/** Runs a check in the working tree unless the guard refuses it, and puts either outcome in the audit trail. */
export async function runAuditedCheck(request: AuditedCheck): Promise<AuditedResult> {
  const { project, check, owner, retries, signal } = request;
  const refusal = refusalInRun(request);
  if (refusal) {
    const argsPreview = preview(check.command);
    const { sessionId } = owner;
    record(
      project,
      ...decisionEvents({
        sessionId,
        tool: 'realcheck_gate',
        decision: 'rejection',
        by: 'guard',
        argsPreview,
        reason: refusal,
      }),
    );
    return { refused: redact(refusal) };
  }
  const onRetry = (failed: CheckResult): void => void recordCheck(request, failed);
  const run = () => liveSite({ top: project.root }).run(check, { retries, signal, onRetry });
  const result = await loggingCheck(project, owner.runId, run);
  return { check: recordCheck(request, result) };
}
