import { guardRefusal } from '../check/guard-refusal.ts';
import { type CheckResult, exitedZero, type StoredCheck, toStoredCheck } from '../check/result.ts';
import { type Home, recallPass, reusingSite } from '../check/reuse/reusing-site.ts';
import { saveReport } from '../check/saved-report.ts';
import { liveSite, type SiteOptions } from '../check/site.ts';
import type { CheckSpec } from '../check/spec.ts';
import { preview } from '../output/sanitize.ts';
import { decisionEvents, record, TESTS_IN_A_ROW } from '../project/events/record.ts';
import { type Project, projectAt, statePath } from '../project/paths.ts';
import { loggingCheck } from '../run/changes/call-log.ts';
import { changedSinceArming } from '../run/changes/read-changes.ts';
import { liveRun } from '../run/live.ts';
import { runHistory } from '../run/run-history.ts';
import type { Run } from '../run/schema.ts';
import { failuresOf, type TestId, type TestReport, type TestRequest } from '../runners/results/test-report.ts';
import { redact } from '../secrets/redact.ts';
import { pruneDir, writeAtomic } from '../system/files.ts';

const LOGS_KEPT = 200;

export interface AuditedCheck {
  project: Project;
  /** Outside a run, the config's settings stand in, with no ID. */
  run: Pick<Run, 'guardAllow' | 'retries' | 'session'> &
    Partial<Pick<Run, 'outputs' | 'snapshot' | 'worktree'>> & { id: string | null };
  check: CheckSpec;
  trigger: 'baseline' | 'stop' | 'verify';
  signal?: AbortSignal;
  tests?: TestRequest;
  older?: TestId[];
}

export type AuditedResult =
  | { refused: string }
  | {
      refused?: undefined;
      check: StoredCheck;
      /** With the failures' messages, which a saved one lacks. */
      report?: TestReport | null;
      /** The failures of the attempts before the last. */
      retried?: TestId[];
    };

/** Null when the log cannot be written, since a full disk must not change a verdict. */
export function saveLog({ project, run, trigger }: Omit<AuditedCheck, 'check'>, log: string): string | null {
  if (!log) return null;
  const file = statePath(project, 'logs', `${run.id ?? 'check'}-${trigger}-${Date.now().toString(36)}.log`);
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
  const { project, run, trigger } = request;
  const reportName = saveReport(
    project,
    `${run.id ?? 'check'}-${request.tests?.only ? 'part' : trigger}`,
    result.report,
  );
  const check = toStoredCheck(result, saveLog(request, result.log), reportName, request.tests);
  const { command, cwd } = request.check;
  const subject = { sessionId: run.session, runId: run.id, trigger, command, cwd };
  const { passed, ending, durationMs, counts, digest, reused, partial, tolerated } = check;
  // A partial run with no failure says nothing, and must teach nothing.
  if (partial && check.failing.length === 0) return check;
  const marks = { ...(reused && { reused }), ...(partial && { partial }), ...(tolerated && { tolerated }) };
  // Only a whole check that named every result shows which tests are mended.
  const failing = !passed && !partial && result.report?.isComplete ? check.failing.slice(0, TESTS_IN_A_ROW) : undefined;
  record(project, { type: 'gate.check', ...subject, passed, ending, durationMs, counts, digest, ...marks, failing });
  return check;
}

function homeOf({ project, run }: AuditedCheck): Home {
  return { project, outputs: run.outputs ?? [] };
}

function optionsOf({ project, run, signal, tests }: AuditedCheck): SiteOptions {
  return { signal, tests, changed: () => changedSinceArming(project, run.snapshot ?? null, run.worktree) };
}

/** Whether the whole check would be answered at once, by a pass on these very files. */
export function passHolds(request: AuditedCheck): boolean {
  return recallPass(homeOf(request), request.check, optionsOf(request)) !== undefined;
}

/** Runs a check in the working tree, unless a pass of it still holds. */
export function runOrReuse(request: AuditedCheck, options: SiteOptions): Promise<CheckResult> {
  const site = reusingSite(liveSite({ top: request.run.worktree ?? request.project.root }), homeOf(request));
  return site.run(request.check, { ...optionsOf(request), ...options });
}

/** Runs a check in the working tree unless the guard refuses it, and puts either outcome in the audit trail. */
export async function runAuditedCheck(request: AuditedCheck): Promise<AuditedResult> {
  const { project, run, check, tests, older } = request;
  // With the run's history, the guard allows the user's own reset commands and refuses those that the agent added.
  const live = run.session === null ? null : liveRun(project, run.session);
  const refusal = guardRefusal(
    projectAt(run.worktree ?? project.root),
    check,
    run.guardAllow,
    live ? runHistory(live) : undefined,
  );
  if (refusal) {
    const call = { sessionId: run.session, tool: 'realcheck_gate', argsPreview: preview(check.command) };
    record(project, ...decisionEvents({ ...call, decision: 'rejection', by: 'guard', reason: refusal }));
    return { refused: redact(refusal) };
  }
  let retried: TestId[] = [];
  const onRetry = (failed: CheckResult): void => {
    retried = [...retried, ...failuresOf(failed.report)];
    recordCheck(request, failed);
  };
  const start = () => runOrReuse(request, { retries: run.retries, onRetry, older });
  const result = await loggingCheck(project, run.id, start);
  // With a report that breaks off, only a run that tolerates nothing can show that this exit 0 was real.
  const isInDoubt = exitedZero(result) && !result.passed && !tests?.only && failuresOf(result.report).length === 0;
  if (isInDoubt) return runAuditedCheck({ ...request, tests: undefined });
  return { check: recordCheck(request, result), report: result.report, retried };
}
