import { forgetAtCall } from '../src/check/reuse/forget.ts';
import { guardToolCall } from '../src/gate/guard-tool-call.ts';
import { HOSTS } from '../src/hosts/index.ts';
import { logToolCall } from '../src/run/changes/call-log.ts';
import { liveRun } from '../src/run/live.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  if (!event.tool) return null;
  const run = liveRun(project, event.session);
  const reason = run && (await guardToolCall(run, event, event.tool, env));
  if (reason) return { kind: 'deny', reason };
  forgetAtCall(project, run?.project, event.tool);
  if (run?.interrupted) {
    const [{ loadRun }, { revive }] = [await import('../src/run/store.ts'), await import('../src/run/transition.ts')];
    const stored = loadRun(run.project, event.session);
    if (stored) await revive(run.project, stored, HOSTS[host].clientPid?.(env));
  }
  if (env.REALCHECK_WORKTREES)
    await (await import('../src/gate/follow/note-visit.ts')).noteVisit(project, run, event, 'start');
  if (run?.runId && run.seesEveryCall) await logToolCall(run.project, run.runId, 'start', event.tool, event.cwd);
  const input = HOSTS[host].passSession?.(event);
  return input ? { kind: 'rewrite', input } : null;
});
