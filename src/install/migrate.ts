import { UsageError } from '../store/errors.ts';
import { isInstalled, projectAt } from '../store/project.ts';
import { adoptCommittedInstall } from './choose-hosts.ts';
import type { Plan } from './plan.ts';
import { planInstall } from './plan-install.ts';

export function planMigration(plan: Plan): void {
  adoptCommittedInstall(plan);
  if (!plan.installed && plan.manifest.hosts.length === 0 && !isInstalled(projectAt(plan.root))) {
    throw new UsageError(`realcheck is not installed in ${plan.root}. Run "realcheck init".`);
  }
  planInstall(plan);
}
