import type { HookEvent, ToolResult } from '../../hosts/event.ts';
import { preview } from '../../output/sanitize.ts';
import { decisionEvents, record } from '../../project/events/record.ts';
import type { Env, Project } from '../../project/paths.ts';
import { auditedCall } from '../../run/audited-call.ts';
import { liveRun } from '../../run/live.ts';
import { readWatch } from '../lessons/markers.ts';
import { closeAsk, openAsk, settleAsks } from './asks.ts';

export function auditPermission(project: Project, { wasDenied, session, tool, reason }: HookEvent): void {
  if (!tool || tool.isDialogue) return;
  const call = auditedCall(session, tool);
  const home = liveRun(project, session)?.project ?? project;
  if (wasDenied) {
    record(home, ...decisionEvents({ ...call, decision: 'rejection', by: 'host', reason: reason && preview(reason) }));
    closeAsk(project, call);
  } else {
    record(home, { type: 'agent.permission_request', ...call });
    openAsk(project, call);
  }
}

/** Records how a tool call ended. Returns a lesson for the model, if this failure has earned one. */
export async function auditResult(
  here: Project,
  { session, tool }: HookEvent,
  { failed, exitCode, interrupted, output }: ToolResult,
  env: Env,
): Promise<string | null> {
  if (!tool) return null;
  const run = liveRun(here, session);
  const project = run?.project ?? here;
  const call = auditedCall(session, tool);
  const approved = closeAsk(here, call);
  if (approved) record(project, ...decisionEvents({ ...call, decision: 'approval', by: 'person' }));

  // Starting a background job says nothing about how it ends.
  const ok = failed === null || (tool.input.run_in_background && !failed) ? null : !failed;
  const row = { type: 'agent.tool_result', ...call, runId: run?.runId, cwd: tool.shell?.cwd, ok, exitCode };
  if (interrupted) {
    record(project, { ...row, interrupted }, ...decisionEvents({ ...call, decision: 'abort', by: 'person' }));
    return null;
  }
  // Learning loads zod, which a plain success must not pay for.
  if (failed) return (await import('./record-failure.ts')).recordFailure(project, env, row, output);

  const watch = readWatch(project);
  await (run || approved || watch ? record(project, row) : settleAsks(here, null));
  if (!watch) return null;
  // This loads the shell parser.
  const { isAwaited } = await import('../cluster/attempt.ts');
  if (!isAwaited(watch, { tool: tool.name, args: call.argsPreview, cwd: row.cwd }, project.root)) return null;
  return (await import('../lessons/catch-up.ts')).learnAndTell(project, env, () => []);
}
