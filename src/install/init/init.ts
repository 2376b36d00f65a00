import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { HOSTS, type HostName } from '../../hosts/index.ts';
import { findProject, isInstalled, type Project, projectAt } from '../../project/paths.ts';
import { detectChecks } from '../../runners/detect.ts';
import { UsageError } from '../../system/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import type { TextFile } from '../edit/text-file.ts';
import { CONFIG_FILE, isConfigAsInstalled, newConfigText, planNewConfig } from '../plan/config.ts';
import { planInclude } from '../plan/git-exclude.ts';
import { type Plan, plannedBytes } from '../plan/install-plan.ts';
import { planInstall } from '../plan/release.ts';
import { planAddition } from '../plan/shared-files.ts';
import type { Planner } from '../write/apply.ts';
import { addHosts, adoptCommittedInstall, hostsInUse } from './choose-hosts.ts';

export interface InitChoices {
  /** Added to those already installed. Empty: those, else the ones that the project uses. */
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

/** A repository of dotfiles is not the project of everything below it. A container's home may be a project, though. */
export function projectToInit(cwd: string): Project {
  const found = findProject(cwd);
  if (isInstalled(found) || !isAboveAllProjects(found.root) || detectChecks(found.root).length > 0) return found;
  if (!isAboveAllProjects(cwd)) return projectAt(cwd);
  throw new UsageError(`An install in ${cwd} would reach every project below it. Change to a project's folder first.`);
}

function planAlwaysOn(plan: Plan, before: Buffer, turnOn: (file: TextFile) => string): void {
  if (!isConfigAsInstalled(plan, before)) {
    planAddition(plan, CONFIG_FILE, (file) => ({ text: turnOn(file) }));
    return;
  }
  const text = turnOn({ name: CONFIG_FILE, bom: '', text: before.toString() });
  if (text !== before.toString()) planNewConfig(plan, text, before);
}

/** An earlier arming may have hidden it from git. */
function teamSettingsFile(host: HostName): string {
  return HOSTS[host].sharedSettingsFile ?? HOSTS[host].settingsFile;
}

export async function initPlanner({ hosts, shared, always, command }: InitChoices): Promise<Planner> {
  const editor = always ? await import('../edit/always-on.ts') : null;
  return (plan) => {
    adoptCommittedInstall(plan);
    addHosts(plan, hosts.length > 0 || plan.installed?.hosts.length ? hosts : hostsInUse(plan.root));
    plan.manifest.shared ||= shared;
    planInstall(plan);
    planInclude(plan, plan.manifest.hosts.map(teamSettingsFile));
    const config = plannedBytes(plan, CONFIG_FILE);
    if (config === null) planNewConfig(plan, newConfigText(command, always));
    else if (editor) planAlwaysOn(plan, config, editor.turnAlwaysOn);
  };
}
