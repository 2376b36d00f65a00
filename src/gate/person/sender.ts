import type { HookEvent } from '../../hosts/event.ts';
import type { PromptOrigin } from '../../hosts/host.ts';
import { callingAgents, HOSTS, type HostName } from '../../hosts/index.ts';
import type { Env } from '../../project/paths.ts';

/** Where a prompt comes from. Not a person's: a subagent's, that of `realcheck run`, or of a client that an agent started. */
export async function originOf(host: HostName, event: HookEvent, env: Env): Promise<PromptOrigin> {
  if (event.bySubagent || env.REALCHECK_RUN) return 'agent';
  if (callingAgents(env).some((agent) => agent.host !== host)) return 'agent';
  return HOSTS[host].promptOrigin(event, env);
}
