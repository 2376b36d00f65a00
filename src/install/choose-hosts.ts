import fs from 'node:fs';
import path from 'node:path';
import { HOST_NAMES, type HostName } from '../hosts/host.ts';
import { REGISTRATIONS, settingsFiles } from '../hosts/registration.ts';
import { readText } from '../store/files.ts';
import { LAUNCHER } from '../store/project.ts';
import type { Plan } from './plan.ts';
import { SECTION_SIGN } from './plan-sections.ts';

/** Claude Code reads AGENTS.md too, so that file alone does not say which of the two a project uses. */
export function hostsInUse(root: string): HostName[] {
  const signsOf = (host: HostName): string[] =>
    REGISTRATIONS[host].signs.filter((sign) => fs.existsSync(path.join(root, sign)));
  const isUnclear = HOST_NAMES.flatMap(signsOf).every((sign) => sign === 'AGENTS.md');
  return HOST_NAMES.filter((host) => signsOf(host).length > 0 || (isUnclear && host === 'claude'));
}

/** Without a manifest, as in a fresh clone, the committed files show what the team installed. */
export function adoptCommittedInstall(plan: Plan): void {
  if (plan.installed?.hosts.length) return;
  const holds = (file: string | undefined, sign: string): boolean =>
    file !== undefined && (readText(path.join(plan.root, file))?.includes(sign) ?? false);
  const hasTrace = (host: HostName): boolean => {
    const { instructionFiles, skillsFolder } = REGISTRATIONS[host];
    const hasSkill = ['autonomous', 'realcheck-autonomous'].some((skill) =>
      holds(`${skillsFolder}/${skill}/SKILL.md`, LAUNCHER),
    );
    const hasEntries = settingsFiles(host).some((file) => holds(file, ` hook ${host} stop `));
    return (
      (hasEntries && !plan.manifest.hooksOnly.includes(host)) ||
      (hasSkill && instructionFiles.some((file) => holds(file, SECTION_SIGN)))
    );
  };
  addHosts(plan, HOST_NAMES.filter(hasTrace));
  plan.manifest.shared ||= holds(REGISTRATIONS.claude.sharedSettingsFile, ' hook claude stop ');
}

export function addHosts({ manifest }: Plan, hosts: HostName[]): void {
  manifest.hosts = HOST_NAMES.filter((host) => manifest.hosts.includes(host) || hosts.includes(host));
  manifest.hooksOnly = manifest.hooksOnly.filter((host) => !manifest.hosts.includes(host));
}
