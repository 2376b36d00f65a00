import { noteHostEnv } from '../src/gate/arm/host-env.ts';
import { startSession } from '../src/gate/session.ts';
import { HOSTS } from '../src/hosts/index.ts';
import { outdatedNotice } from '../src/install/update/versions.ts';
import { lessonsAtSessionStart } from '../src/learn/lessons/catch-up.ts';
import { noteSession } from '../src/run/sessions.ts';
import { describeError } from '../src/system/errors.ts';
import { writeFully } from '../src/system/stdio.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  const aboutRun = await startSession(project, { host, event, env, clientPid: HOSTS[host].clientPid?.(env) }).catch(
    (error: unknown) => writeFully(2, `realcheck: ${describeError(error)}\n`),
  );
  if (env.REALCHECK_VIA !== 'plugin') noteSession(project, event.session);
  noteHostEnv(project, event.session, env);
  const lessons = await lessonsAtSessionStart(project, event.session, env);
  const text = [aboutRun, lessons].filter(Boolean).join('\n\n');
  const notice = outdatedNotice(project) ?? undefined;
  if (text) return { kind: 'context', text, notice };
  return notice ? { kind: 'notice', text: notice } : null;
});
