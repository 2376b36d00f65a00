import * as z from 'zod/mini';
import { type Contents, type CopySite, inCopy } from '../../check/copy/copy-site.ts';
import type { Failure } from '../../check/copy/same-failure.ts';
import { distinctContents } from '../../check/copy/trial.ts';
import { describeEnding, requireStarted } from '../../check/result.ts';
import type { Site } from '../../check/site.ts';
import type { CheckSpec } from '../../check/spec.ts';
import { classifyIgnored } from '../../checkout/ignored-files.ts';
import { hasObject } from '../../git/blobs.ts';
import { configHome } from '../../git/worktrees.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import { loadConfig } from '../../project/config/load.ts';
import { defineFormat, readDerived, writeStored } from '../../project/formats/stored.ts';
import { ensureStateDir, statePath } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { readWorkingTree } from '../select/select-files.ts';
import { checksFromConfig, specFor } from '../ship-checks.ts';
import { copySource, failureOf, prepareCopy, unbuiltContents, workingTreeSite } from '../stages/ship-site.ts';
import { vetCommand } from '../vet-checks.ts';
import type { Workspace } from '../workspace.ts';

/** More than one, because a commit may have booted only thanks to uncommitted work. */
const GOOD_COMMITS_KEPT = 3;

export interface BootFailure extends Failure {
  /** For the reader. */
  text: string;
}

/** A boot gives its failure, or null. It throws if the command could not be tried. */
export interface Booter {
  live(): Promise<BootFailure | null>;
  at(commit: string, contents: Contents): Promise<(BootFailure & { site: CopySite }) | null>;
  /** The kinds of copy worth trying, barest first. */
  contents(): Contents[];
}

export function createBooter(workspace: Workspace): Booter {
  const config = loadConfig(configHome(workspace.project));
  const { command, timeout } = config.ship.boot;
  if (!command) {
    throw new UsageError(
      'There is no boot command. In .realcheck/config.yaml, set ship.boot.command to one that loads the app and exits 0.',
    );
  }
  if (process.env.REALCHECK_BOOTING === command) {
    throw new UsageError('ship.boot.command starts the watchdog again. Make it load the app directly.');
  }
  const checks = checksFromConfig(workspace, config);
  const spec: CheckSpec = { ...specFor(checks, command), timeoutMs: timeout };
  vetCommand(workspace, checks, spec, true);
  if (checks.prepare) vetCommand(workspace, checks, specFor(checks, checks.prepare), false);
  const boot = async (site: Site): Promise<BootFailure | null> => {
    const result = await site.run(spec, {
      retries: checks.retries,
      isPlain: true,
      adaptEnv: (env) => ({ ...env, REALCHECK_BOOTING: command }),
    });
    const text = failureOf(command, requireStarted(spec.command, result));
    return text === null ? null : { text, ending: describeEnding(result.ending), log: result.log };
  };
  const bootCopy = async (site: CopySite): ReturnType<Booter['at']> => {
    const unprepared = await prepareCopy(checks, site);
    const failure = unprepared ? { text: unprepared, ending: 'was not prepared', log: unprepared } : await boot(site);
    return failure && { ...failure, site };
  };
  const source = copySource(workspace, { ...checks, check: spec });
  return {
    live: () => boot(workingTreeSite(workspace)),
    at: (commit, contents) => inCopy(source, { commit }, contents, bootCopy),
    contents: () => distinctContents([...unbuiltContents(checks), 'everything'], classifyIgnored(workspace.top)),
  };
}

const goodFormat = defineFormat(z.object({ commits: z.array(z.string().check(z.regex(/^[\da-f]+$/))) }));

function goodFile({ project }: Workspace): string {
  return statePath(project, 'last-good.json');
}

/** The commits that were HEAD at a good boot, newest first. */
export function goodCommits(workspace: Workspace): string[] {
  const commits = readDerived(goodFile(workspace), goodFormat)?.commits ?? [];
  return commits.filter((commit) => hasObject(workspace.top, commit));
}

function hasUncommittedWork(workspace: Workspace): boolean {
  return Object.keys(readWorkingTree(workspace).files).some((file) => kindOf(file) !== 'doc');
}

/** A commit that booted with no uncommitted work is sound, so nothing older is ever gone back to. */
export function recordGoodBoot(workspace: Workspace, commit: string): void {
  const earlier = readDerived(goodFile(workspace), goodFormat)?.commits ?? [];
  if (earlier.length === 1 && earlier[0] === commit) return;
  const commits = hasUncommittedWork(workspace) ? [...new Set([commit, ...earlier])] : [commit];
  ensureStateDir(workspace.project);
  writeStored(goodFile(workspace), goodFormat, { commits: commits.slice(0, GOOD_COMMITS_KEPT) });
}
