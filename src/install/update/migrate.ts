import { isInstalled, projectAt } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { adoptCommittedInstall } from '../init/choose-hosts.ts';
import type { InstallPlan } from '../plan/install-plan.ts';
import { planInstall } from '../plan/release.ts';

export function planMigration(plan: InstallPlan): void {
  adoptCommittedInstall(plan);
  if (!plan.installed && plan.manifest.hosts.length === 0 && !isInstalled(projectAt(plan.root))) {
    throw new UsageError(`realcheck is not installed in ${plan.root}. Run "realcheck init".`);
  }
  planInstall(plan);
}
