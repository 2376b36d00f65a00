import { hash } from 'node:crypto';
import * as z from 'zod/mini';
import { text } from '../../project/formats/fields.ts';
import type { Env } from '../../project/paths.ts';
import { redact } from '../../secrets/redact.ts';
import { isSecretVariable } from '../../secrets/variables.ts';
import { isAddress, isTerminalSetting, redirects, selectsService, steersTools } from './variables.ts';

const ANY_VALUE = '';

/** What is kept of the environment in which a check was declared. It holds no secret. */
export const pinnedEnvSchema = z.object({
  /** The variables that steer a toolchain. Null takes them from whoever runs the check. */
  steering: z.nullable(z.record(text, text)),
  /** The locale, colours and pagers. Null takes them from whoever runs the check. */
  terminal: z.prefault(z.nullable(z.record(text, text)), null),
  /** For each service setting, a mark of what it selects. */
  services: z.record(text, text),
});
export type PinnedEnv = z.output<typeof pinnedEnvSchema>;
type PinnedCheck = Pick<PinnedEnv, 'services'> & { command: string };

export function definedEntries(env: Env): [name: string, value: string][] {
  return Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
}

/** A secret cannot be stored, so neither it nor options that hold one, as `-Ddb.password=…` does, are pinned. */
export function isPinnedSteering(name: string, value: string): boolean {
  return steersTools(name) && !redirects(name, value) && !isSecretVariable(name, value) && redact(value, {}) === value;
}

/** Credentials are left out, so a new password still selects the same service. */
function markOf(name: string, value: string): string {
  if (isSecretVariable(name, value) && !isAddress(name, value)) return ANY_VALUE;
  return hash('sha256', redact(value, {})).slice(0, 8);
}

export function pinEnv(env: Env): PinnedEnv {
  const entries = definedEntries(env);
  const services = entries.filter(([name, value]) => value !== '' && selectsService(name, value));
  return {
    steering: Object.fromEntries(entries.filter(([name, value]) => isPinnedSteering(name, value))),
    terminal: Object.fromEntries(
      entries.filter(([name, value]) => isTerminalSetting(name) && redact(value, {}) === value),
    ),
    services: Object.fromEntries(services.map(([name, value]) => [name, markOf(name, value)])),
  };
}

/** The pinned service settings that `now` lacks or has changed, as in "PGHOST is not set". Null if there are none. */
export function describeLostServices({ services, command }: PinnedCheck, now: PinnedEnv['services']): string | null {
  const setByCommand = new Set(command.match(/\w+(?==)/g));
  const lost = Object.entries(services).flatMap(([name, mark]) => {
    if (setByCommand.has(name) || now[name] === mark) return [];
    return `${name} ${now[name] === undefined ? 'is not set' : 'has another value'}`;
  });
  return lost.length > 0 ? lost.join(', ') : null;
}

/** Why the check must not run in this environment, or null. */
export function serviceRefusal(spec: PinnedCheck, env: Env): string | null {
  const lost = describeLostServices(spec, pinEnv(env).services);
  return (
    lost &&
    `${lost} here, unlike where the check was pinned, so the tests could reach another service. Start the agent, or this command, from a shell with the same settings, or arm a new run`
  );
}
