import path from 'node:path';
import { HOSTS, type HostName } from '../../hosts/index.ts';
import { TEAM_GITIGNORE } from '../../project/fences.ts';
import { packageFiles, packageVersion, readPackageFile } from '../../project/package.ts';
import { isInstalled, projectAt } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { linkStatOf } from '../../system/lenient-files.ts';
import { adoptCommittedInstall } from '../init/choose-hosts.ts';
import { compareVersions, runtimeVersion } from '../update/versions.ts';
import { planHostHooks } from './hooks.ts';
import { planIgnoreFile, planIgnoreLists } from './ignore-lists.ts';
import { holds, type InstallPlan } from './install-plan.ts';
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

/** The file that the host reads, and any that it read when the sections were put there. */
function sectionFiles(plan: InstallPlan, host: HostName): string[] {
  const { instructionFiles, newInstructionFile } = HOSTS[host];
  const exists = (file: string): boolean => linkStatOf(path.join(plan.root, file)) !== undefined;
  const hasSections = (file: string): boolean => holds(plan, file, SECTION_SIGN);
  return [instructionFiles.find(exists) ?? newInstructionFile, ...instructionFiles.filter(hasSections)];
}

/** Plans every installed file for the manifest's hosts. Installing and upgrading are the same work. */
export function planInstall(plan: InstallPlan): void {
  const { hosts, hooksOnly } = plan.manifest;
  planRelease(plan);
  for (const host of [...hosts, ...hooksOnly]) planHostHooks(plan, host, hosts.includes(host));
  for (const file of new Set(hosts.flatMap((host) => sectionFiles(plan, host)))) planSections(plan, file, 'all');
  for (const folder of new Set(hosts.map((host) => HOSTS[host].skillsFolder))) planSkills(plan, folder);
  if (hosts.length > 0) planIgnoreFile(plan, TEAM_GITIGNORE);
  planIgnoreLists(plan);
}

export function planMigration(plan: InstallPlan): void {
  adoptCommittedInstall(plan);
  if (!plan.installed && plan.manifest.hosts.length === 0 && !isInstalled(projectAt(plan.root))) {
    throw new UsageError(`realcheck is not installed in ${plan.root}. Run "realcheck init".`);
  }
  planInstall(plan);
}
