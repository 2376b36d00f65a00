import * as z from 'zod/mini';
import type { CheckSpec } from '../../check/spec.ts';
import { tryGit } from '../../git/git.ts';
import { loadConfig } from '../../store/config.ts';
import { UsageError } from '../../store/errors.ts';
import { ensureStateDir, statePath } from '../../store/project.ts';
import { readDerived, writeStored } from '../../store/stored.ts';
import { planFromConfig, specFor, vetCommand } from '../plan.ts';
import type { Workspace } from '../repo/workspace.ts';
import { failureOf, liveSite, type Site, withCheckout } from '../stages/site.ts';

/** More than one, because a commit may have booted only thanks to uncommitted work. */
const GOOD_COMMITS_KEPT = 3;

/** Each gives why the boot failed, or null. */
export interface Booter {
  live(): Promise<string | null>;
  at(commit: string): Promise<string | null>;
}

export async function createBooter(workspace: Workspace): Promise<Booter> {
  const config = await loadConfig(workspace.project);
  const { command, timeout } = config.ship.boot;
  if (!command) {
    throw new UsageError(
      'There is no boot command. In .realcheck/config.yaml, set ship.boot.command to one that loads the app and exits 0.',
    );
  }
  if (workspace.env.REALCHECK_BOOTING === command) {
    throw new UsageError('ship.boot.command starts the watchdog again. Make it load the app directly.');
  }
  const plan = planFromConfig(workspace, config);
  const spec: CheckSpec = { ...specFor(plan, command), timeoutMs: timeout };
  vetCommand(workspace, plan, spec, true);
  if (plan.prepare) vetCommand(workspace, plan, specFor(plan, plan.prepare), false);
  const boot = async (site: Site): Promise<string | null> =>
    site.unprepared ?? failureOf(command, await site.run(spec, { extraEnv: { REALCHECK_BOOTING: command } }));
  return {
    live: () => boot(liveSite(workspace)),
    at: (commit) => withCheckout(workspace, plan, { commit, role: 'commit' }, boot),
  };
}

const goodSchema = z.object({ commits: z.array(z.string().check(z.regex(/^[\da-f]+$/))) });

function goodFile({ project }: Workspace): string {
  return statePath(project, 'last-good.json');
}

/** The commits that were HEAD at a good boot, newest first. */
export function goodCommits(workspace: Workspace): string[] {
  const commits = readDerived(goodFile(workspace), goodSchema)?.commits ?? [];
  return commits.filter((commit) => tryGit(workspace.top, ['cat-file', '-e', commit]).ok);
}

export function recordGoodBoot(workspace: Workspace, commit: string): void {
  const earlier = readDerived(goodFile(workspace), goodSchema)?.commits ?? [];
  if (earlier[0] === commit) return;
  ensureStateDir(workspace.project);
  writeStored(goodFile(workspace), { commits: [...new Set([commit, ...earlier])].slice(0, GOOD_COMMITS_KEPT) });
}
