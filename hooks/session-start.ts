import { startSession } from '../src/gate/session.ts';
import { HOSTS } from '../src/hosts/index.ts';
import { noteSession } from '../src/run/sessions.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  if (env.REALCHECK_DOCTOR) return null;
  const text = await startSession(project, { host, event, env, clientPid: HOSTS[host].clientPid?.(env) });
  if (env.REALCHECK_VIA !== 'plugin') noteSession(project, event.session);
  return text ? { kind: 'context', text } : null;
});
