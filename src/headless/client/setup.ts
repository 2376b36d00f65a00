import { claudeClient } from '../../hosts/claude/headless.ts';
import type { Client } from '../../hosts/client.ts';
import { codexClient } from '../../hosts/codex/headless.ts';
import { geminiClient } from '../../hosts/gemini/headless.ts';
import type { HostName } from '../../hosts/host.ts';
import { REGISTRATIONS } from '../../hosts/registration.ts';
import type { Env } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { findProgram } from '../../system/process/programs.ts';

export const CLIENTS: Record<HostName, Client> = { claude: claudeClient, codex: codexClient, gemini: geminiClient };

/** A client that was found, and how the user wants it started. */
export interface ClientSetup {
  host: HostName;
  client: Client;
  program: string;
  /** What the user gave after `--`. */
  userArgs: string[];
  /** The default permissions that `userArgs` did not replace. */
  permissions: string[];
  env: Env;
}

/** The flag in `--name`, `--name=value` or `-xvalue`. */
function flagOf(arg: string): string {
  return arg.startsWith('--') ? arg.replace(/=.*/s, '') : arg.slice(0, 2);
}

/** When an agent starts a run, its own session must not show through to the new one's hooks and shell. */
function withoutCallingSession(env: Env): Env {
  const names = Object.values(CLIENTS).flatMap((client) => client.sessionVariables);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

export function setUpClient(host: HostName, userArgs: string[], env: Env): ClientSetup {
  const client = CLIENTS[host];
  const flags = userArgs.map(flagOf);
  const reserved = flags.find((flag) => client.reservedFlags.includes(flag));
  if (reserved) {
    throw new UsageError(
      `${reserved} cannot be passed to ${host}: realcheck must control its session, folder and output. Leave it out.`,
    );
  }
  const program = findProgram(host, env.PATH);
  if (!program) {
    throw new UsageError(
      `${REGISTRATIONS[host].title} ("${host}") is not on PATH. Install it with "npm install -g ${client.npmPackage}", or choose another with --host.`,
    );
  }
  const permissions = client.permissions
    .filter(({ replacedBy }) => !replacedBy.some((flag) => flags.includes(flag)))
    .flatMap(({ args }) => args);
  return { host, client, program, userArgs, permissions, env: withoutCallingSession(env) };
}
