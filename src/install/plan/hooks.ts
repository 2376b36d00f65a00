import { HOSTS, type HostName, settingsFiles } from '../../hosts/index.ts';
import { LAUNCHER } from '../../project/paths.ts';
import { setEntries } from '../edit/hook-entries.ts';
import { projectJsonStyle } from '../edit/json-style.ts';
import { hookHandlers } from '../hook-command.ts';
import { planExclude } from './git-exclude.ts';
import type { InstallPlan } from './install-plan.ts';
import { plannedBytes, realName } from './install-plan.ts';
import { planAddition, planRemoval } from './shared-files.ts';

function planHooks(plan: InstallPlan, host: HostName, settingsFile: string): void {
  planAddition(plan, settingsFile, (file) => {
    const blanks = plan.manifest.blanks[file.name] ?? {};
    const { comments } = HOSTS[host].accepts;
    const { text, replacedEdit } = setEntries(file, hookHandlers(host), comments, blanks, projectJsonStyle(plan.root));
    plan.manifest.blanks[file.name] = blanks;
    return { text, saveFirst: replacedEdit };
  });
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

export function planHookRemoval(plan: InstallPlan, settingsFile: string): void {
  // Taking entries out is safe whether or not the host accepts the file's comments.
  planRemoval(plan, settingsFile, LAUNCHER, (file) =>
    setEntries(file, new Map(), true, plan.installed?.blanks[file.name] ?? {}),
  );
}
