import fs from 'node:fs';
import { HOST_NAMES } from '../hosts/host.ts';
import { REGISTRATIONS, settingsFiles } from '../hosts/registration.ts';
import { stopRun } from '../run/lifecycle.ts';
import { listRuns } from '../run/list.ts';
import { isFinal, type Run } from '../run/schema.ts';
import { transition } from '../run/transition.ts';
import { listDir, removeFile } from '../store/files.ts';
import { LAUNCHER, type Project, STATE_GITIGNORE, statePath } from '../store/project.ts';
import { makePlan, withCheckedPlan, writeChanges } from './apply.ts';
import { detectChecks } from './detect-check.ts';
import { manifestPath } from './manifest.ts';
import { addChange, type Plan, plannedBytes } from './plan.ts';
import { CONFIG_FILE, newConfigText } from './plan-config.ts';
import { planExcludeRemoval } from './plan-exclude.ts';
import { planHookRemoval } from './plan-hooks.ts';
import { isAsInstalled, planLeftovers } from './plan-owned.ts';
import { IGNORE_FILE, RUNTIME } from './plan-runtime.ts';
import { planSectionRemoval } from './plan-sections.ts';
import { planSkillRemoval } from './plan-skills.ts';
import { withUnixEndings } from './text-file.ts';

/** Folders in `.realcheck` that only serve the hooks. The rest is history. */
const MACHINERY = ['bin', 'runtime', 'cache', 'fired', 'live', 'turns', 'sessions', 'news', 'watch'];

/** Whether `init` wrote the file and nobody has changed it. Without a manifest, `asWritten` is what it would hold. */
function isUntouched(plan: Plan, name: string, asWritten: string): boolean {
  const bytes = plannedBytes(plan, name);
  if (bytes === null) return false;
  return plan.installed ? isAsInstalled(plan, name, bytes) : withUnixEndings(bytes.toString()) === asWritten;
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
  if (isUntouched(plan, CONFIG_FILE, newConfigText(detectChecks(plan.root)[0] ?? null, false))) remove(CONFIG_FILE);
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

/** `kept` names what is left in `.realcheck`: history, saved edits, and a config of the user's. */
export async function uninstall(project: Project): Promise<{ plan: Plan; kept: string[] }> {
  // A file that cannot be edited is refused before any run is cancelled.
  makePlan(project, planUninstall);
  const cancelled = await cancelRuns(project);
  const left = (): string[] => listDir(project.dir).filter((name) => !['.gitignore', 'install.lock'].includes(name));
  const plan = withCheckedPlan(project, planUninstall, (plan) => {
    const ownsIgnoreFile = isUntouched(plan, IGNORE_FILE, STATE_GITIGNORE);
    writeChanges(plan);
    for (const folder of MACHINERY)
      fs.rmSync(statePath(project, folder), { recursive: true, force: true, maxRetries: 3 });
    removeFile(manifestPath(project));
    const hasNothingToIgnore = left().every((name) => name === 'config.yaml');
    if (ownsIgnoreFile && hasNothingToIgnore) removeFile(statePath(project, '.gitignore'));
  });
  if (fs.existsSync(project.dir) && listDir(project.dir).length === 0) fs.rmdirSync(project.dir);
  plan.notes.push(...cancelled);
  return { plan, kept: left().sort() };
}
