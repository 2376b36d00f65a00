import { withoutHostDotenv } from '../../check/environment/host-dotenv.ts';
import { describeLostServices, type PinnedEnv, pinEnv, pinnedEnvSchema } from '../../check/environment/pinned.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { siblingProjects } from '../../git/worktrees.ts';
import { defineFormat, readDerived, writeStored } from '../../project/formats/stored.ts';
import { type Env, type Project, statePath } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { pruneDir } from '../../system/files.ts';

// An agent can set any variable in its own shell, so a check that it arms pins those of the host, which the user set.

const SESSIONS_KEPT = 200;
const hostEnvFormat = defineFormat(pinnedEnvSchema);

export function noteHostEnv(project: Project, session: string, env: Env): void {
  writeStored(statePath(project, 'host-env', session), hostEnvFormat, pinEnv(withoutHostDotenv(env, project.root)));
  pruneDir(statePath(project, 'host-env'), SESSIONS_KEPT);
}

function recallHostEnv(project: Project, session: string): PinnedEnv | null {
  const readIn = (home: Project) => readDerived(statePath(home, 'host-env', session), hostEnvFormat);
  return [project, ...siblingProjects(project)].map(readIn).find(Boolean) ?? null;
}

/** A check that an agent declared, with the variables of its host in place of those of its shell. */
export function asHostHasIt(project: Project, session: string | null, check: CheckSpec): CheckSpec {
  const host = session ? recallHostEnv(project, session) : null;
  // The session began before realcheck was installed, so each stop uses the variables that its hook has.
  if (!host) return { ...check, steering: null };
  const lost = describeLostServices(check, host.services);
  if (!lost) return { ...check, ...host };
  throw new UsageError(
    `For the hooks that run the check at each stop, ${lost}, unlike in this shell, so the tests could reach another service. Set it in the check itself, as in --verification-command 'NAME=VALUE COMMAND', or have the user restart the agent from a shell that exports it.`,
  );
}
