import type { FoundClient } from '../../client/launch.ts';
import { HOSTS, type HostName, withoutCallingSession } from '../../hosts/index.ts';
import type { Env } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { findProgram } from '../../system/process/programs.ts';

/** A client that was found, and how the user wants it started. */
export interface ClientSetup extends FoundClient {
  /** What the user gave after `--`. */
  userArgs: string[];
  /** The default permissions that `userArgs` did not replace. */
  permissions: string[];
}

/** The flag in `--name`, `--name=value` or `-xvalue`. */
function flagOf(arg: string): string {
  return arg.startsWith('--') ? arg.replace(/=.*/s, '') : arg.slice(0, 2);
}

/** The model that the user's arguments name, if any. */
export function chosenModel({ userArgs }: ClientSetup): string | undefined {
  const at = userArgs.findLastIndex((arg) => ['--model', '-m'].includes(flagOf(arg)));
  return at < 0 ? undefined : userArgs[at]?.replace(/^(?:--model|-m)=?/, '') || userArgs[at + 1];
}

export async function setUpClient(host: HostName, userArgs: string[], env: Env): Promise<ClientSetup> {
  const client = await HOSTS[host].loadClient();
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
      `${HOSTS[host].title} ("${host}") is not on PATH. Install it with "npm install -g ${client.npmPackage}", or choose another with --host.`,
    );
  }
  const permissions = client.permissions
    .filter(({ replacedBy }) => !replacedBy.some((flag) => flags.includes(flag)))
    .flatMap(({ args }) => args);
  return { host, client, program, userArgs, permissions, env: withoutCallingSession(env) };
}
