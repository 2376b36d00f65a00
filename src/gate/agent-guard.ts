import { classifyCommand } from '../guard/classify.ts';
import { classifyEdit } from '../guard/edits.ts';
import type { ToolCall } from '../hosts/event.ts';
import type { PlacedRun } from '../run/store.ts';
import { redact } from '../secrets/redact.ts';
import { decisionEvents, preview, record } from '../store/events.ts';
import type { Env } from '../store/project.ts';

function refusalOf({ project, run }: PlacedRun, tool: ToolCall, cwd: string, env: Env): string | null {
  const context = { as: 'agent', cwd: tool.shell?.cwd ?? cwd, root: project.root, env, allow: run.guardAllow } as const;
  const verdicts = tool.edits.map((edit) => classifyEdit(edit, context));
  if (tool.shell) verdicts.push(classifyCommand(tool.shell.command, context));
  return verdicts.flatMap((verdict) => (verdict.allowed ? [] : verdict.reason))[0] ?? null;
}

/** Guards and audits one tool call of a run. Returns the reason to refuse it, or null. */
export async function guardToolCall(placed: PlacedRun, tool: ToolCall, cwd: string, env: Env): Promise<string | null> {
  const refusal = refusalOf(placed, tool, cwd, env);
  const subject = tool.shell?.command ?? (tool.edits.map(({ path }) => path).join(', ') || JSON.stringify(tool.input));
  const call = { sessionId: placed.run.session, tool: tool.name, argsPreview: await preview(subject) };
  const decision = refusal ? decisionEvents({ ...call, decision: 'rejection', by: 'guard', reason: refusal }) : [];
  await record(placed.project, { type: 'agent.tool_call', ...call, runId: placed.run.id }, ...decision);
  return refusal && `realcheck refused this during the run: ${await redact(refusal)}`;
}
