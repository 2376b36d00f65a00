import path from 'node:path';
import type { HostName } from '../hosts/host.ts';
import { configPath } from '../store/config.ts';
import { readText } from '../store/files.ts';
import { packageVersion } from '../store/package.ts';
import { type Env, isInstalled, type Project, projectAt } from '../store/project.ts';
import { install } from './apply.ts';
import { runtimeVersion } from './outdated.ts';
import { type Plan, plannedBytes } from './plan.ts';
import { CONFIG_FILE, planNewConfig } from './plan-config.ts';
import { commonGitFolder } from './plan-exclude.ts';
import { planHostHooks, planRelease } from './plan-install.ts';
import { compareVersions } from './versions.ts';

/** A linked worktree lacks the main checkout's config until that is committed. */
function planWorktreeConfig(plan: Plan): void {
  const gitFolder = commonGitFolder(plan.root);
  if (!gitFolder || path.basename(gitFolder) !== '.git' || plannedBytes(plan, CONFIG_FILE)) return;
  const text = readText(configPath(projectAt(path.dirname(gitFolder))));
  if (text !== null) planNewConfig(plan, text);
}

/**
 * Installs the least that a run needs: the runtime, where it is missing or older than this package, and the hook
 * entries of `hosts`. The plugin brings its own entries. Returns the files written, relative to the project.
 */
export async function ensureInstalled(
  project: Project,
  { hosts = [], env = process.env }: { hosts?: HostName[]; env?: Env } = {},
): Promise<string[]> {
  const { changes } = install(project, (plan) => {
    const running = runtimeVersion(project);
    if (!isInstalled(project)) planWorktreeConfig(plan);
    if (!isInstalled(project) || !running || compareVersions(running, packageVersion()) < 0) planRelease(plan);
    for (const host of hosts) {
      if (host === 'claude' && env.REALCHECK_VIA === 'plugin') continue;
      const { manifest } = plan;
      if (![...manifest.hosts, ...manifest.hooksOnly].includes(host)) manifest.hooksOnly.push(host);
      planHostHooks(plan, host);
    }
  });
  return [...changes.keys()];
}
