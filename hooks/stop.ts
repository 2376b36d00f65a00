import { stopAndShip } from '../scripts/stop-and-ship.ts';
import { remindAtStop } from '../src/gate/follow/remind.ts';
import { HOSTS } from '../src/hosts/index.ts';
import { SECOND } from '../src/system/duration.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  const arrivedAt = Date.now() - process.uptime() * SECOND;
  const { session, cwd, message, waitsForSubagent, model, transcript } = event;
  const author = { host, model, transcript };
  const clientPid = HOSTS[host].clientPid?.(env);
  const outcome = await stopAndShip(project, { session, cwd, message, waitsForSubagent, arrivedAt, clientPid, author });
  return outcome?.reply ?? (waitsForSubagent ? null : remindAtStop(project, session));
});
