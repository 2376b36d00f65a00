import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_HOST, HOST_NAMES, HOSTS, type HostName, settingsFiles } from '../../hosts/index.ts';
import { LAUNCHER } from '../../project/paths.ts';
import { holds, type InstallPlan } from '../plan/install-plan.ts';
import { SECTION_SIGN } from '../plan/sections.ts';

/** An instruction file that the default host reads too does not rule that host out. */
export function hostsInUse(root: string): HostName[] {
  const signsOf = (host: HostName): string[] =>
    [HOSTS[host].folder, ...HOSTS[host].signs].filter((sign) => fs.existsSync(path.join(root, sign)));
  const isUnclear = HOST_NAMES.flatMap(signsOf).every((sign) => HOSTS[DEFAULT_HOST].instructionFiles.includes(sign));
  return HOST_NAMES.filter((host) => signsOf(host).length > 0 || (isUnclear && host === DEFAULT_HOST));
}

/** Many teams keep a host's folder out of git, so sections in a file that only this host reads are proof enough. */
function hasSections(plan: InstallPlan, host: HostName): boolean {
  const { instructionFiles, skillsFolder } = HOSTS[host];
  const hasSkill = ['autonomous', 'realcheck-autonomous'].some((skill) =>
    holds(plan, `${skillsFolder}/${skill}/SKILL.md`, LAUNCHER),
  );
  const isForHostAlone = (file: string): boolean =>
    !fs.lstatSync(path.join(plan.root, file)).isSymbolicLink() &&
    HOST_NAMES.every((other) => other === host || !HOSTS[other].instructionFiles.includes(file));
  return instructionFiles.some((file) => holds(plan, file, SECTION_SIGN) && (hasSkill || isForHostAlone(file)));
}

/** Without a manifest, as in a fresh clone, the committed files show what the team installed. */
export function adoptCommittedInstall(plan: InstallPlan): void {
  const { installed, manifest } = plan;
  if (installed?.hosts.length) return;
  const hasStopEntry = (host: HostName, file?: string): boolean =>
    file !== undefined && holds(plan, file, ` hook ${host} stop `);
  const hasEntries = (host: HostName): boolean =>
    !manifest.hooksOnly.includes(host) && settingsFiles(host).some((file) => hasStopEntry(host, file));
  const adopted = HOST_NAMES.filter((host) => hasEntries(host) || hasSections(plan, host));
  addHosts(plan, adopted);
  manifest.shared ||= HOST_NAMES.some((host) => hasStopEntry(host, HOSTS[host].sharedSettingsFile));
}

export function addHosts({ manifest }: InstallPlan, hosts: HostName[]): void {
  manifest.hosts = HOST_NAMES.filter((host) => manifest.hosts.includes(host) || hosts.includes(host));
  manifest.hooksOnly = manifest.hooksOnly.filter((host) => !manifest.hosts.includes(host));
}
