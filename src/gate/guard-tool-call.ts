import type { GuardContext, RunHistory, Verdict } from '../guard/verdict.ts';
import type { HookEvent, ToolCall } from '../hosts/event.ts';
import { decisionEvents, record } from '../project/events/record.ts';
import type { Env } from '../project/paths.ts';
import { auditedCall } from '../run/audited-call.ts';
import type { LiveRun } from '../run/live.ts';
import { redact } from '../secrets/redact.ts';

/** Takes every file for someone else's work. */
const NO_HISTORY: RunHistory = { made: () => false, authorOfChanges: () => 'others', usersText: () => undefined };

/** An edit never loads the shell parser, and a read loads no rules at all. */
async function judge({ shell, edits }: ToolCall, context: GuardContext): Promise<Verdict[]> {
  if (shell) {
    const { command, ...how } = shell;
    return [(await import('../guard/classify.ts')).classifyCommand(command, { ...context, ...how })];
  }
  if (edits.length === 0) return [];
  const { classifyEdit } = await import('../guard/edits.ts');
  return edits.map((edit) => classifyEdit(edit, context));
}

/** With the run's history, and with the worktree that the session has taken its work to as the project. */
async function judgeAgain(run: LiveRun, tool: ToolCall, context: GuardContext): Promise<Verdict[]> {
  const informed = { ...context, run: (await import('../run/run-history.ts')).runHistory(run) };
  const verdicts = await judge(tool, informed);
  const rules = verdicts.flatMap((verdict) => (verdict.allowed ? [] : verdict.rule));
  if (rules.length === 0 || rules.some((rule) => rule === 'run-state' || rule === 'hook-settings')) return verdicts;
  const root = (await import('./follow/guarded-root.ts')).ownWorktreeOf(run, tool, context.cwd);
  return root ? judge(tool, { ...informed, root }) : verdicts;
}

/** Some refusals end by suggesting `realcheck blocked`. The guard does not know the run's ID, so it is added here. */
function namingRun(refusal: string, { runId }: LiveRun): string {
  return runId ? refusal.replace(/ blocked "REASON"`\.$/, ` blocked --run ${runId} "REASON"\`.`) : refusal;
}

/** Guards and audits one tool call of a run. Returns the reason to refuse it, or null. */
export async function guardToolCall(
  run: LiveRun,
  { session, cwd }: HookEvent,
  tool: ToolCall,
  env: Env,
): Promise<string | null> {
  const context: GuardContext = {
    as: 'agent',
    cwd,
    root: run.project.root,
    env,
    allow: run.guardAllow,
    check: run.check,
  };
  let verdicts = await judge(tool, { ...context, run: NO_HISTORY });
  // The run's history only ever allows more, so it is read only for a call that would be refused without it.
  if (verdicts.some(({ allowed }) => !allowed)) verdicts = await judgeAgain(run, tool, context);
  const refusal = verdicts.flatMap((verdict) => (verdict.allowed ? [] : namingRun(verdict.reason, run)))[0] ?? null;
  const call = auditedCall(session, tool);
  const decision = refusal ? decisionEvents({ ...call, decision: 'rejection', by: 'guard', reason: refusal }) : [];
  record(run.project, { type: 'agent.tool_call', ...call, runId: run.runId }, ...decision);
  return refusal && `realcheck refused this during the run: ${redact(refusal)}`;
}
