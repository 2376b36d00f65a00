import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { HOSTS, type HostName } from '../../hosts/index.ts';
import { findProject, isInstalled, type Project, projectAt } from '../../project/paths.ts';
import { detectChecks } from '../../runners/detect.ts';
import { UsageError } from '../../system/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import { turnAlwaysOn } from '../edit/always-on.ts';
import { CONFIG_FILE, isConfigAsInstalled, newConfigText, planNewConfig } from '../plan/config.ts';
import { planExclude } from '../plan/ignore-lists.ts';
import { type InstallPlan, type Planner, planEdit, plannedBytes } from '../plan/install-plan.ts';
import { planInstall } from '../plan/release.ts';
import { addHosts, adoptCommittedInstall, hostsInUse } from './choose-hosts.ts';

export interface InitChoices {
  /** Added to those already installed. If both are empty, the hosts that the project uses are taken. */
  hosts: HostName[];
  shared: boolean;
  always: boolean;
  /** For a new config. */
  command: string | null;
}

/** Hosts read the home folder's settings and instructions in every project, and hooks search upwards. */
function isAboveAllProjects(folder: string): boolean {
  return folder === path.dirname(folder) || folder === unlessMissing(() => fs.realpathSync(os.homedir()));
}

/** A repository at HOME is taken for dotfiles rather than the project, unless it has a check, as in a container. */
export function projectToInit(cwd: string): Project {
  const found = findProject(cwd);
  if (isInstalled(found) || !isAboveAllProjects(found.root) || detectChecks(found.root).length > 0) return found;
  if (!isAboveAllProjects(cwd)) return projectAt(cwd);
  throw new UsageError(`An install in ${cwd} would reach every project below it. Change to a project's folder first.`);
}

function planAlwaysOn(plan: InstallPlan, before: Buffer): void {
  if (!isConfigAsInstalled(plan, before)) {
    planEdit(plan, CONFIG_FILE, (file) => ({ text: turnAlwaysOn(file) }));
    return;
  }
  const text = turnAlwaysOn({ name: CONFIG_FILE, bom: '', text: before.toString() });
  if (text !== before.toString()) planNewConfig(plan, text);
}

export function initPlanner({ hosts, shared, always, command }: InitChoices): Planner {
  return (plan) => {
    adoptCommittedInstall(plan);
    addHosts(plan, hosts.length > 0 || plan.installed?.hosts.length ? hosts : hostsInUse(plan.root));
    plan.manifest.shared ||= shared;
    planInstall(plan);
    // An earlier arming may have hidden these files from git.
    const teamFiles = plan.manifest.hosts.map((host) => HOSTS[host].sharedSettingsFile ?? HOSTS[host].settingsFile);
    planExclude(plan, 'remove', teamFiles);
    const config = plannedBytes(plan, CONFIG_FILE);
    if (config === null) planNewConfig(plan, newConfigText(command, always));
    else if (always) planAlwaysOn(plan, config);
  };
}
