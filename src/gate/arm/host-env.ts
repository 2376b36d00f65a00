import * as z from 'zod/mini';
import { withoutHostDotenv } from '../../check/environment/host-dotenv.ts';
import { describeLostServices, pinEnv, pinnedEnvSchema } from '../../check/environment/pinned.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { siblingProjects } from '../../git/worktrees.ts';
import { defineFormat, readDerived, writeStored } from '../../project/formats/stored.ts';
import { type Env, type Project, statePath } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { pruneDir } from '../../system/files.ts';
import { joinPaths } from '../../system/process/programs.ts';

// An agent can set any variable in its own shell, so a check that it arms pins those of the host, which the user set.

const SESSIONS_KEPT = 200;
const hostEnvSchema = z.extend(pinnedEnvSchema, { searchPath: z.optional(z.string()) });
const hostEnvFormat = defineFormat(hostEnvSchema);

export function noteHostEnv(project: Project, session: string, env: Env): void {
  writeStored(statePath(project, 'host-env', session), hostEnvFormat, {
    ...pinEnv(withoutHostDotenv(env, project.root)),
    searchPath: env.PATH,
  });
  pruneDir(statePath(project, 'host-env'), SESSIONS_KEPT);
}

function recallHostEnv(project: Project, session: string): z.output<typeof hostEnvSchema> | null {
  const readIn = (home: Project) => readDerived(statePath(home, 'host-env', session), hostEnvFormat);
  return [project, ...siblingProjects(project)].map(readIn).find(Boolean) ?? null;
}

/** A check that an agent declared, with the variables of its host in place of those of its shell. */
export function asHostHasIt(project: Project, session: string | null, check: CheckSpec): CheckSpec {
  const host = session ? recallHostEnv(project, session) : null;
  // The session began before realcheck was installed, so each stop uses the variables that its hook has.
  if (!host) return { ...check, steering: null, terminal: null };
  const lost = describeLostServices(check, host.services);
  const { searchPath, ...pinned } = host;
  // With both, the check finds the same programs in the agent's shell as in a hook, so the two can share a pass.
  const toolchain = { ...check.toolchain, PATH: joinPaths(check.toolchain.PATH, searchPath) };
  if (!lost) return { ...check, ...pinned, toolchain };
  throw new UsageError(
    `For the hooks that run the check at each stop, ${lost}, unlike in this shell, so the tests could reach another service. Set it in the check itself, as in --verification-command 'NAME=VALUE COMMAND', or have the user restart the agent from a shell that exports it.`,
  );
}
