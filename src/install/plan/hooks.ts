import { HOSTS, type HostName, settingsFiles } from '../../hosts/index.ts';
import { LAUNCHER } from '../../project/paths.ts';
import { setEntries } from '../edit/hook-entries.ts';
import { projectJsonStyle } from '../edit/json-text.ts';
import { hookHandlers } from '../hook-command.ts';
import { planExclude } from './ignore-lists.ts';
import type { InstallPlan } from './install-plan.ts';
import { holds, planEdit, plannedBytes, realName } from './install-plan.ts';

/**
 * A new settings file is hidden from git unless it is meant for the team. One that arming makes is always hidden, or
 * it would be committed as the agent's work, or block a checkout of a branch that has the file.
 */
export function planHostHooks(plan: InstallPlan, host: HostName, isForTeam: boolean): void {
  const { settingsFile, sharedSettingsFile = settingsFile, accepts, trustsEntries } = HOSTS[host];
  for (const file of plan.manifest.shared ? settingsFiles(host) : [settingsFile]) {
    const isPrivate = !isForTeam || file !== sharedSettingsFile;
    if (isPrivate && plannedBytes(plan, realName(plan, file)) === null) planExclude(plan, 'add', [file]);
    planEdit(plan, file, (opened) => {
      const blanks = plan.manifest.blanks[opened.name] ?? {};
      plan.manifest.blanks[opened.name] = blanks;
      const style = projectJsonStyle(plan.root);
      const { text, replacedEdit } = setEntries(
        opened,
        hookHandlers(host),
        accepts.comments,
        blanks,
        style,
        trustsEntries,
      );
      return { text, saveFirst: replacedEdit };
    });
  }
}

export function planHookRemoval(plan: InstallPlan, settingsFile: string): void {
  if (!holds(plan, settingsFile, LAUNCHER)) return;
  // Taking entries out is safe whether or not the host accepts the file's comments.
  planEdit(plan, settingsFile, (file) => setEntries(file, new Map(), true, plan.manifest.blanks[file.name] ?? {}));
}
