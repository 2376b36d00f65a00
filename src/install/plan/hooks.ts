import { HOSTS, type HostName } from '../../hosts/index.ts';
import { LAUNCHER } from '../../project/paths.ts';
import { setEntries } from '../edit/hook-entries.ts';
import { projectJsonStyle } from '../edit/json-style.ts';
import { hookHandlers } from '../hook-command.ts';
import type { InstallPlan } from './install-plan.ts';
import { planAddition, planRemoval } from './shared-files.ts';

export function planHooks(plan: InstallPlan, host: HostName, settingsFile: string): void {
  planAddition(plan, settingsFile, (file) => {
    const blanks = plan.manifest.blanks[file.name] ?? {};
    const { comments } = HOSTS[host].accepts;
    const { text, replacedEdit } = setEntries(file, hookHandlers(host), comments, blanks, projectJsonStyle(plan.root));
    plan.manifest.blanks[file.name] = blanks;
    return { text, saveFirst: replacedEdit };
  });
}

export function planHookRemoval(plan: InstallPlan, settingsFile: string): void {
  // Taking entries out is safe whether or not the host accepts the file's comments.
  planRemoval(plan, settingsFile, LAUNCHER, (file) =>
    setEntries(file, new Map(), true, plan.installed?.blanks[file.name] ?? {}),
  );
}
