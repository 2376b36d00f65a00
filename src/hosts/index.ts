import type { Env } from '../project/paths.ts';
import type { HookEvent, Reply } from './event.ts';
import type { Host } from './host.ts';
import * as listed from './list.ts';

export type HostName = keyof typeof listed;
export const HOSTS: Record<HostName, Host> = { ...listed };
export const HOST_NAMES = Object.keys(HOSTS) as HostName[];
export const ALL_HOSTS: Host[] = Object.values(HOSTS);
/** For a project that shows no sign of any. */
export const DEFAULT_HOST: HostName = 'claude';

export function isHostName(name: string | undefined): name is HostName {
  return HOST_NAMES.includes(name as HostName);
}

export function settingsFiles(host: HostName): string[] {
  const { settingsFile, sharedSettingsFile } = HOSTS[host];
  return sharedSettingsFile ? [settingsFile, sharedSettingsFile] : [settingsFile];
}

export function hasPlugin(host: HostName): boolean {
  return HOSTS[host].pluginSessionVariable !== undefined;
}

export interface Agent {
  host: HostName;
  session: string | null;
}

/** Every agent in whose shell this process runs: one agent can start another, which inherits its variables. */
export function callingAgents(env: Env): Agent[] {
  return HOST_NAMES.flatMap((host) => {
    const session = HOSTS[host].callingSession(env);
    return session === undefined ? [] : [{ host, session }];
  });
}

/** Null in a person's shell. */
export function callingAgent(env: Env): Agent | null {
  return callingAgents(env)[0] ?? null;
}

/** A client that is started from an agent's shell or hook must not inherit that agent's session. */
export function withoutCallingSession(env: Env): Env {
  const names = ALL_HOSTS.flatMap(({ sessionVariables }) => sessionVariables);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

/** The JSON for a hook's stdout. Codex fails a hook over any key that it does not know. */
export function renderReply(host: HostName, event: HookEvent, reply: Reply): object {
  const specific = (fields: object): object => ({ hookSpecificOutput: { hookEventName: event.name, ...fields } });
  switch (reply.kind) {
    case 'block':
      return { decision: 'block', reason: reply.reason, systemMessage: reply.notice };
    case 'notice':
      return { systemMessage: reply.text };
    case 'context': {
      const additionalContext = HOSTS[host].escapeContext?.(reply.text) ?? reply.text;
      return { ...specific({ additionalContext }), systemMessage: reply.notice };
    }
    case 'deny': {
      const usual = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reply.reason };
      return HOSTS[host].denial?.(reply.reason) ?? specific(usual);
    }
    case 'grant':
      return specific({ decision: { behavior: 'allow' } });
    case 'rewrite':
      return specific({ tool_input: reply.input });
  }
}
