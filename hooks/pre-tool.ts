import { guardToolCall } from '../src/gate/agent-guard.ts';
import { HOSTS } from '../src/hosts/index.ts';
import { isGated } from '../src/run/schema.ts';
import { locateRun } from '../src/run/store.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  if (!event.tool) return null;
  const placed = locateRun(project, event.session);
  if (placed && isGated(placed.run)) {
    if (placed.run.state === 'interrupted') {
      const { revive } = await import('../src/run/transition.ts');
      await revive(placed.project, placed.run, HOSTS[host].clientPid?.(env));
    }
    const reason = await guardToolCall(placed, event.tool, event.cwd, env);
    if (reason) return { kind: 'deny', reason };
  }
  const input = HOSTS[host].passSession?.(event);
  return input ? { kind: 'rewrite', input } : null;
});
