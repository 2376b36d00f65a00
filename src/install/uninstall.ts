import fs from 'node:fs';
import path from 'node:path';
import { shelfAt } from '../git/vault.ts';
import { HOST_NAMES, HOSTS, settingsFiles } from '../hosts/index.ts';
import { FENCES, PRIVATE_GITIGNORE } from '../project/fences.ts';
import { LAUNCHER, type Project, projectAt, statePath } from '../project/paths.ts';
import { stopRun } from '../run/lifecycle.ts';
import { listRuns } from '../run/list.ts';
import { isFinal, type Run } from '../run/schema.ts';
import { transition } from '../run/transition.ts';
import { detectChecks } from '../runners/detect.ts';
import { listDir, readText, removeFile, removeFolder, writeAtomic } from '../system/files.ts';
import { manifestPath, recordedFiles } from './manifest.ts';
import { CONFIG_FILE, isConfigAsInstalled, newConfigText, settingsOf } from './plan/config.ts';
import { planHookRemoval } from './plan/hooks.ts';
import { IGNORE_FILE, ownIgnoreText, planExcludeRemoval, planIgnoreListRemoval } from './plan/ignore-lists.ts';
import { addChange, holds, type InstallPlan, makePlan, plannedBytes } from './plan/install-plan.ts';
import { isAsInstalled, planLeftovers } from './plan/owned-files.ts';
import { RUNTIME } from './plan/runtime.ts';
import { planSections, SECTION_SIGN } from './plan/sections.ts';
import { planSkillRemoval } from './plan/skills.ts';
import { withCheckedPlan, writeChanges } from './write/apply.ts';
import { removeTemporaries, tidyAround } from './write/write-change.ts';

/** Folders in `.realcheck` that only serve the hooks. The rest is history. */
const MACHINERY = [
  'runtime',
  'cache',
  'fired',
  'live',
  'turns',
  'sessions',
  'news',
  'watch',
  'host-env',
  'visits',
  'reminders',
];

/** Whether `init` wrote the config and nobody has changed it. Without a manifest, that is what it would write now. */
function isConfigUntouched(plan: InstallPlan): boolean {
  const bytes = plannedBytes(plan, CONFIG_FILE);
  if (bytes === null) return false;
  if (plan.installed) return isConfigAsInstalled(plan, bytes);
  return settingsOf(bytes.toString()) === settingsOf(newConfigText(detectChecks(plan.root)[0] ?? null, false));
}

function keptFiles(project: Project): string[] {
  return listDir(project.dir).filter((name) => !(name in FENCES) && name !== 'install.lock');
}

/** Whether anything that realcheck recorded or saved will be left in `.realcheck`. */
function leavesHistory(plan: InstallPlan): boolean {
  const notHistory = [...MACHINERY, 'bin', 'config.yaml', 'install.json'];
  const isHistory = (name: string): boolean => !notHistory.includes(name) && !name.endsWith('.tmp');
  return keptFiles(projectAt(plan.root)).some(isHistory) || [...plan.changes.values()].some((c) => c.saveFirst);
}

export function planUninstall(plan: InstallPlan): void {
  for (const host of HOST_NAMES) {
    const { instructionFiles, skillsFolder } = HOSTS[host];
    for (const file of settingsFiles(host)) planHookRemoval(plan, file);
    for (const file of instructionFiles) if (holds(plan, file, SECTION_SIGN)) planSections(plan, file, 'none');
    planSkillRemoval(plan, skillsFolder);
    // What the user has put in the file since is still theirs alone, so it stays ignored.
    for (const file of settingsFiles(host)) if (plannedBytes(plan, file) === null) planExcludeRemoval(plan, file);
  }
  if (isConfigUntouched(plan)) addChange(plan, CONFIG_FILE, null);
  const launcher = plannedBytes(plan, LAUNCHER);
  if (launcher) addChange(plan, LAUNCHER, null, plan.installed !== null && !isAsInstalled(plan, LAUNCHER, launcher));
  planLeftovers(plan, RUNTIME);
  planIgnoreListRemoval(plan, leavesHistory(plan));
}

/** Once the hooks are gone, nothing else would end an unfinished run. */
async function cancelRuns(project: Project): Promise<string[]> {
  const open = listRuns(project).runs.filter((listed) => listed.project === project && !isFinal(listed.run));
  const cancel = (run: Run): Run =>
    isFinal(run) ? run : stopRun(run, 'cancelled', 'realcheck was uninstalled', Date.now());
  for (const { run } of open) await transition(project, run, cancel);
  return open.map(({ run }) => `Cancelled the unfinished run ${run.key}: not verified.`);
}

function removePlanned(project: Project, plan: InstallPlan): void {
  writeChanges(plan);
  for (const name of recordedFiles(plan.installed ?? plan.manifest)) tidyAround(plan, name);
  for (const folder of MACHINERY) removeFolder(statePath(project, folder));
  const ignoreFile = path.join(project.root, IGNORE_FILE);
  for (const file of [manifestPath(project), ignoreFile]) removeTemporaries(file);
  removeFile(manifestPath(project));
  if (ownIgnoreText(plan)) writeAtomic(ignoreFile, PRIVATE_GITIGNORE, 0o666);
  if (leavesHistory(plan)) return;
  for (const [name, text] of Object.entries(FENCES)) {
    removeTemporaries(statePath(project, name));
    if (readText(statePath(project, name)) === text) removeFile(statePath(project, name));
  }
}

/**
 * `kept` names what is left in `.realcheck`: history, saved edits, and a config of the user's.
 * `vault` is the folder of the copies that belong to that history, if there are any.
 */
export async function uninstall(
  project: Project,
): Promise<{ plan: InstallPlan; kept: string[]; vault: string | null }> {
  // A file that cannot be edited is refused before any run is cancelled.
  makePlan(project, planUninstall);
  const cancelled = await cancelRuns(project);
  const plan = withCheckedPlan(project, planUninstall, (plan) => removePlanned(project, plan));
  if (fs.existsSync(project.dir) && listDir(project.dir).length === 0) fs.rmdirSync(project.dir);
  plan.notes.push(...cancelled);
  const { vault = null } = shelfAt(project);
  return { plan, kept: keptFiles(project).sort(), vault: vault && fs.existsSync(vault) ? vault : null };
}
