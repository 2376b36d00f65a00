import { mainCheckout } from '../../git/worktrees.ts';
import { type HostName, hasPlugin } from '../../hosts/index.ts';
import { WORKTREE_GITIGNORE } from '../../project/fences.ts';
import { packageVersion } from '../../project/package.ts';
import { configPath, type Env, isInstalled, type Project, projectAt } from '../../project/paths.ts';
import { readText } from '../../system/files.ts';
import { readManifest } from '../manifest.ts';
import { CONFIG_FILE, planNewConfig } from '../plan/config.ts';
import { planHostHooks } from '../plan/hooks.ts';
import { planIgnoreFile, planIgnoreLists } from '../plan/ignore-lists.ts';
import { type InstallPlan, plannedBytes } from '../plan/install-plan.ts';
import { planRelease } from '../plan/release.ts';
import { install } from '../write/apply.ts';
import { compareVersions, runtimeVersion } from './versions.ts';

function needsRuntime(project: Project): boolean {
  const running = isInstalled(project) && runtimeVersion(project);
  return !running || compareVersions(running, packageVersion()) < 0;
}

/** A linked worktree lacks the main checkout's config until that is committed. */
function planWorktreeConfig(plan: InstallPlan, main: Project): void {
  const text = readText(configPath(main));
  if (text === null || plannedBytes(plan, CONFIG_FILE) !== null) return;
  planNewConfig(plan, text);
  planIgnoreFile(plan, WORKTREE_GITIGNORE);
}

/**
 * Installs the least that a run needs: the runtime, where it is missing or older than this package, and the hook
 * entries of `hosts` (by default the main checkout's). The plugin brings its own entries.
 * Returns the files written, relative to the project.
 */
export async function ensureInstalled(
  project: Project,
  { hosts = [], env = process.env }: { hosts?: HostName[]; env?: Env } = {},
): Promise<string[]> {
  const main = projectAt(mainCheckout(project.root));
  const wanted = hosts.length > 0 ? hosts : (readManifest(main)?.hosts ?? []);
  const { changes } = install(project, (plan) => {
    const { manifest } = plan;
    if (!isInstalled(project)) planWorktreeConfig(plan, main);
    if (needsRuntime(project)) {
      planRelease(plan);
      // The skills, the sections and the upgrade notes still wait for `migrate`.
      manifest.release = plan.installed?.release ?? manifest.release;
    }
    for (const host of wanted) {
      if (hasPlugin(host) && env.REALCHECK_VIA === 'plugin') continue;
      if (![...manifest.hosts, ...manifest.hooksOnly].includes(host)) manifest.hooksOnly.push(host);
      planHostHooks(plan, host, false);
    }
    // With a team's install, editing a list on an older branch would block the checkout of a newer one.
    if (manifest.hosts.length === 0) planIgnoreLists(plan);
  });
  return [...changes.keys()];
}
