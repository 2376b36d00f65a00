import { callSubject, fieldsOf, type HookEvent, type ToolCall, type ToolResult, textOf } from '../hosts/event.ts';
import { decisionEvents, preview, record } from '../store/events.ts';
import { readText } from '../store/files.ts';
import { type Env, type Project, projectAt, statePath } from '../store/project.ts';
import { parseJson } from '../store/stored.ts';
import { type AuditedCall, closeAsk, openAsk, settleAsks } from './asks.ts';
import { isAwaited, readWatch } from './marker-files.ts';

/** These ask the user something else than permission, and a "no" is no preference. */
const DIALOGUE_TOOLS = ['AskUserQuestion', 'ExitPlanMode'];

async function auditedCall(session: string, tool: ToolCall): Promise<AuditedCall> {
  return { sessionId: session, tool: tool.name, argsPreview: await preview(callSubject(tool)) };
}

/** The session's live run, without the cost of validating all of it. It may have been armed in another worktree. */
function liveRun(project: Project, session: string): { project: Project; runId: string | undefined } | null {
  const text = readText(statePath(project, 'live', `${session}.json`));
  if (text === null) return null;
  const { root, id } = fieldsOf(parseJson(text));
  return { project: projectAt(textOf(root) ?? project.root), runId: textOf(id) };
}

export async function auditPermission(project: Project, { name, session, tool, reason }: HookEvent): Promise<void> {
  if (!tool || DIALOGUE_TOOLS.includes(tool.name)) return;
  const call = await auditedCall(session, tool);
  const home = liveRun(project, session)?.project ?? project;
  if (name === 'PermissionDenied') {
    await record(
      home,
      ...decisionEvents({ ...call, decision: 'rejection', by: 'host', reason: reason && (await preview(reason)) }),
    );
    closeAsk(project, call);
  } else {
    await record(home, { type: 'agent.permission_request', ...call });
    openAsk(project, call);
  }
}

/** Records how a tool call ended. Returns a lesson for the model, if this failure has earned one. */
export async function auditResult(
  here: Project,
  event: HookEvent,
  result: ToolResult,
  env: Env,
): Promise<string | null> {
  const { session, tool } = event;
  if (!tool) return null;
  const run = liveRun(here, session);
  const project = run?.project ?? here;
  const call = await auditedCall(session, tool);
  const approved = closeAsk(here, call);
  const watch = readWatch(project);
  if (!run && !approved && !watch && !result.failed && !result.interrupted)
    return settleAsks(here, null).then(() => null);

  // Starting a background job says nothing about how it ends.
  const ok = result.failed === null || (tool.input.run_in_background && !result.failed) ? null : !result.failed;
  const { exitCode, interrupted } = result;
  const row = { type: 'agent.tool_result', ...call, runId: run?.runId, cwd: tool.shell?.cwd, ok, exitCode };
  const before = approved ? decisionEvents({ ...call, decision: 'approval', by: 'person' }) : [];
  if (interrupted) {
    await record(
      project,
      ...before,
      { ...row, interrupted },
      ...decisionEvents({ ...call, decision: 'abort', by: 'person' }),
    );
    return null;
  }
  const attempt = { tool: tool.name, args: call.argsPreview, cwd: row.cwd };
  if (!result.failed && !(watch && isAwaited(watch, attempt, project.root)))
    return record(project, ...before, row).then(() => null);
  const { recordAndLearn } = await import('./after-call.ts');
  return recordAndLearn(project, env, before, row, result.failed ? result.output : null);
}
