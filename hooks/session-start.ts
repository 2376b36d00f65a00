import { startSession } from '../src/gate/session.ts';
import { HOSTS } from '../src/hosts/index.ts';
import { outdatedNotice } from '../src/install/outdated.ts';
import { noteSession } from '../src/run/sessions.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  if (env.REALCHECK_DOCTOR) return null;
  const text = await startSession(project, { host, event, env, clientPid: HOSTS[host].clientPid?.(env) });
  if (env.REALCHECK_VIA !== 'plugin') noteSession(project, event.session);
  const notice = outdatedNotice(project) ?? undefined;
  if (text) return { kind: 'context', text, notice };
  return notice ? { kind: 'notice', text: notice } : null;
});
