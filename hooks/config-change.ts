import { HOSTS } from '../src/hosts/index.ts';
import { isGated } from '../src/run/schema.ts';
import { locateRun } from '../src/run/store.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  const run = locateRun(project, event.session)?.run;
  if (!run || !isGated(run) || !HOSTS[host].silencesHooks?.(event, env)) return null;
  return {
    kind: 'block',
    reason: 'realcheck: this change would switch off the gate during a run. Cancel the run first.',
  };
});
