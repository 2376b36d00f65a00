import os from 'node:os';
import path from 'node:path';
import type { HostName } from '../hosts/host.ts';
import { findProject, isInstalled, type Project, projectAt } from '../store/project.ts';
import type { Planner } from './apply.ts';
import { addHosts, adoptCommittedInstall, hostsInUse } from './choose-hosts.ts';
import { type Plan, plannedBytes } from './plan.ts';
import { CONFIG_FILE, newConfigText, planNewConfig } from './plan-config.ts';
import { planInstall } from './plan-install.ts';
import { isAsInstalled } from './plan-owned.ts';
import { planAddition } from './plan-shared-file.ts';
import type { TextFile } from './text-file.ts';

export interface InitChoices {
  /** Added to those already installed. Empty: those, else the ones that the project uses. */
  hosts: HostName[];
  shared: boolean;
  always: boolean;
  /** For a new config. */
  command: string | null;
}

/** A repository of dotfiles must not make the home folder the project of everything below it. */
export function projectToInit(cwd: string): Project {
  const project = findProject(cwd);
  return project.root === os.homedir() && !isInstalled(project) ? projectAt(path.resolve(cwd)) : project;
}

function planAlwaysOn(plan: Plan, before: Buffer, turnOn: (file: TextFile) => string): void {
  if (!isAsInstalled(plan, CONFIG_FILE, before)) {
    planAddition(plan, CONFIG_FILE, (file) => ({ text: turnOn(file) }));
    return;
  }
  const text = turnOn({ name: CONFIG_FILE, bom: '', text: before.toString() });
  if (text !== before.toString()) planNewConfig(plan, text, before);
}

export async function initPlanner({ hosts, shared, always, command }: InitChoices): Promise<Planner> {
  const editor = always ? await import('./always-on.ts') : null;
  return (plan) => {
    adoptCommittedInstall(plan);
    addHosts(plan, hosts.length > 0 || plan.installed?.hosts.length ? hosts : hostsInUse(plan.root));
    plan.manifest.shared ||= shared;
    planInstall(plan);
    const config = plannedBytes(plan, CONFIG_FILE);
    if (config === null) planNewConfig(plan, newConfigText(command, always));
    else if (editor) planAlwaysOn(plan, config, editor.turnAlwaysOn);
  };
}
