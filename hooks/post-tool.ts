import { forgetAtCall } from '../src/check/reuse/forget.ts';
import { HOSTS } from '../src/hosts/index.ts';
import { auditResult } from '../src/learn/capture/audit.ts';
import { logToolCall } from '../src/run/changes/call-log.ts';
import { liveRun } from '../src/run/live.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  if (!event.tool || !event.result) return null;
  const run = liveRun(project, event.session);
  forgetAtCall(project, run?.project, event.tool);
  if (run?.runId && run.seesEveryCall) await logToolCall(run.project, run.runId, 'end', event.tool, event.cwd);
  if (env.REALCHECK_WORKTREES)
    await (await import('../src/gate/follow/note-visit.ts')).noteVisit(project, run, event, 'end');
  const result = HOSTS[host].completeResult?.(event, event.result) ?? event.result;
  const text = await auditResult(project, event, result, env);
  return text ? { kind: 'context', text } : null;
});
