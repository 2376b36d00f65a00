import fs from 'node:fs';
import path from 'node:path';
import { HOSTS, type HostName, settingsFiles } from '../../hosts/index.ts';
import { TEAM_GITIGNORE } from '../../project/fences.ts';
import { packageVersion, readPackageFile } from '../../project/package.ts';
import { projectAt } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { compareVersions, runtimeVersion } from '../update/versions.ts';
import { planIgnoreFile } from './fences.ts';
import { planExclude } from './git-exclude.ts';
import { planHooks } from './hooks.ts';
import { planIgnoreLists } from './ignore-lists.ts';
import { type InstallPlan, plannedBytes, realName } from './install-plan.ts';
import { packageFiles } from './package-files.ts';
import { planRuntime } from './runtime.ts';
import { planSections, SECTION_SIGN } from './sections.ts';
import { planSkills } from './skills.ts';

/** The notes of each release after `from`, up to and including `to`, oldest first. */
function upgradeNotes(from: string, to: string): string[] {
  return packageFiles('upgrades')
    .filter((file) => file.endsWith('.md'))
    .map((file) => path.basename(file, '.md'))
    .filter((version) => compareVersions(from, version) < 0 && compareVersions(version, to) <= 0)
    .sort(compareVersions)
    .map((version) => readPackageFile(`upgrades/${version}.md`).trim());
}

/** Brings the runtime to this package's version, with the notes of the releases on the way. */
export function planRelease(plan: InstallPlan): void {
  const version = packageVersion();
  const running = runtimeVersion(projectAt(plan.root));
  if (running && compareVersions(running, version) > 0) {
    throw new UsageError(
      `This project runs realcheck ${running}, and this package is the older ${version}: update realcheck. ` +
        'To go back on purpose, run "realcheck uninstall" and then "realcheck init".',
    );
  }
  // The manifest's release is written last, so the notes survive an update that was killed.
  const from = plan.installed?.release ?? running;
  if (from) plan.notes.push(...upgradeNotes(from, version));
  plan.manifest.release = version;
  planRuntime(plan);
}

/**
 * A new settings file is hidden from git unless it is meant for the team. One that arming makes is always hidden, or
 * it would be committed as the agent's work, or block a checkout of a branch that has the file.
 */
export function planHostHooks(plan: InstallPlan, host: HostName, isForTeam: boolean): void {
  const { settingsFile, sharedSettingsFile = settingsFile } = HOSTS[host];
  for (const file of plan.manifest.shared ? settingsFiles(host) : [settingsFile]) {
    const isPrivate = !isForTeam || file !== sharedSettingsFile;
    if (isPrivate && plannedBytes(plan, realName(plan, file)) === null) planExclude(plan, [file]);
    planHooks(plan, host, file);
  }
}

/** The file that the host reads, and any that it read when the sections were put there. */
function sectionFiles(plan: InstallPlan, host: HostName): string[] {
  const { instructionFiles, newInstructionFile } = HOSTS[host];
  const exists = (file: string): boolean =>
    fs.lstatSync(path.join(plan.root, file), { throwIfNoEntry: false }) !== undefined;
  const hasSections = (file: string): boolean => plannedBytes(plan, file)?.includes(SECTION_SIGN) ?? false;
  return [instructionFiles.find(exists) ?? newInstructionFile, ...instructionFiles.filter(hasSections)];
}

/** Plans every installed file for the manifest's hosts. Installing and upgrading are the same work. */
export function planInstall(plan: InstallPlan): void {
  const { hosts, hooksOnly } = plan.manifest;
  planRelease(plan);
  for (const host of [...hosts, ...hooksOnly]) planHostHooks(plan, host, hosts.includes(host));
  for (const file of new Set(hosts.flatMap((host) => sectionFiles(plan, host)))) planSections(plan, file);
  for (const folder of new Set(hosts.map((host) => HOSTS[host].skillsFolder))) planSkills(plan, folder);
  if (hosts.length > 0) planIgnoreFile(plan, TEAM_GITIGNORE);
  planIgnoreLists(plan);
}
