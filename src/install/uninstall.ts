import fs from 'node:fs';
import path from 'node:path';
import { HOST_NAMES } from '../hosts/host.ts';
import { REGISTRATIONS, settingsFiles } from '../hosts/registration.ts';
import { stopRun } from '../run/lifecycle.ts';
import { listRuns } from '../run/list.ts';
import { isFinal, type Run } from '../run/schema.ts';
import { transition } from '../run/transition.ts';
import { listDir, removeFile, writeAtomic } from '../store/files.ts';
import { LAUNCHER, type Project, statePath } from '../store/project.ts';
import { makePlan, withCheckedPlan, writeChanges } from './apply.ts';
import { detectChecks } from './detect-check.ts';
import { manifestPath, recordedFiles } from './manifest.ts';
import { addChange, type Plan, plannedBytes } from './plan.ts';
import { CONFIG_FILE, newConfigText } from './plan-config.ts';
import { planExcludeRemoval } from './plan-exclude.ts';
import { planHookRemoval } from './plan-hooks.ts';
import { IGNORE_FILE, ownIgnoreText, PRIVATE_GITIGNORE } from './plan-ignore.ts';
import { isAsInstalled, planLeftovers } from './plan-owned.ts';
import { RUNTIME } from './plan-runtime.ts';
import { planSectionRemoval } from './plan-sections.ts';
import { planSkillRemoval } from './plan-skills.ts';
import { withUnixEndings } from './text-file.ts';
import { removeFolder, removeTemporaries, tidyAround } from './write-change.ts';

/** Folders in `.realcheck` that only serve the hooks. The rest is history. */
const MACHINERY = ['runtime', 'cache', 'fired', 'live', 'turns', 'sessions', 'news', 'watch'];

/** Whether `init` wrote the config and nobody has changed it. Without a manifest, that is what it would write now. */
function isConfigUntouched(plan: Plan): boolean {
  const bytes = plannedBytes(plan, CONFIG_FILE);
  if (bytes === null) return false;
  if (plan.installed) return isAsInstalled(plan, CONFIG_FILE, bytes);
  return withUnixEndings(bytes.toString()) === newConfigText(detectChecks(plan.root)[0] ?? null, false);
}

export function planUninstall(plan: Plan): void {
  for (const host of HOST_NAMES) {
    const { instructionFiles, skillsFolder, settingsFile } = REGISTRATIONS[host];
    for (const file of settingsFiles(host)) planHookRemoval(plan, file);
    for (const file of instructionFiles) planSectionRemoval(plan, file);
    planSkillRemoval(plan, skillsFolder);
    // What the user has put in the file since is still theirs alone, so it stays ignored.
    if (plannedBytes(plan, settingsFile) === null) planExcludeRemoval(plan, settingsFile);
  }
  const remove = (name: string, saveFirst = false): void =>
    addChange(plan, { name, before: plannedBytes(plan, name), after: null, saveFirst });
  if (isConfigUntouched(plan)) remove(CONFIG_FILE);
  const launcher = plannedBytes(plan, LAUNCHER);
  if (launcher) remove(LAUNCHER, plan.installed !== null && !isAsInstalled(plan, LAUNCHER, launcher));
  planLeftovers(plan, RUNTIME, new Set());
}

/** Without hooks nothing would ever end them. */
async function cancelRuns(project: Project): Promise<string[]> {
  const open = listRuns(project).runs.filter((listed) => listed.project === project && !isFinal(listed.run));
  const cancel = (run: Run): Run =>
    isFinal(run) ? run : stopRun(run, 'cancelled', 'realcheck was uninstalled', Date.now());
  for (const { run } of open) await transition(project, run, cancel);
  return open.map(({ run }) => `Cancelled the unfinished run ${run.key}: not verified.`);
}

function keptFiles(project: Project): string[] {
  return listDir(project.dir).filter((name) => !['.gitignore', 'install.lock'].includes(name));
}

function removePlanned(project: Project, plan: Plan): void {
  writeChanges(plan);
  for (const name of recordedFiles(plan.installed ?? plan.manifest)) tidyAround(plan, name);
  for (const folder of MACHINERY) removeFolder(statePath(project, folder));
  const ignoreFile = path.join(project.root, IGNORE_FILE);
  for (const file of [manifestPath(project), ignoreFile]) removeTemporaries(file);
  removeFile(manifestPath(project));
  if (!ownIgnoreText(plan)) return;
  if (keptFiles(project).every((name) => name === 'config.yaml')) removeFile(ignoreFile);
  else writeAtomic(ignoreFile, PRIVATE_GITIGNORE, 0o666);
}

/** `kept` names what is left in `.realcheck`: history, saved edits, and a config of the user's. */
export async function uninstall(project: Project): Promise<{ plan: Plan; kept: string[] }> {
  // A file that cannot be edited is refused before any run is cancelled.
  makePlan(project, planUninstall);
  const cancelled = await cancelRuns(project);
  const plan = withCheckedPlan(project, planUninstall, (plan) => removePlanned(project, plan));
  if (fs.existsSync(project.dir) && listDir(project.dir).length === 0) fs.rmdirSync(project.dir);
  plan.notes.push(...cancelled);
  return { plan, kept: keptFiles(project).sort() };
}
