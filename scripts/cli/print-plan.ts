import type { Problem } from '../../src/hosts/obstacles.ts';
import type { InstallPlan } from '../../src/install/plan/install-plan.ts';
import { changeRows, diffChanges } from '../../src/install/write/describe-changes.ts';
import { print } from './print.ts';

export function planJson(plan: InstallPlan): object {
  return { project: plan.root, hosts: plan.manifest.hosts, changes: changeRows(plan), notes: plan.notes };
}

export function printPlan(plan: InstallPlan, headline: string): void {
  const rows = changeRows(plan).map(({ path, action }) => `  ${action}  ${path}`);
  print([[headline, ...rows].join('\n'), ...plan.notes].join('\n\n'));
}

export function printDryRun(plan: InstallPlan): void {
  if (plan.changes.size === 0) {
    print('Nothing would change.');
    return;
  }
  printPlan(plan, `A dry run: nothing was written. In ${plan.root} it would:`);
  print(`\n${diffChanges(plan)}`.trimEnd());
}

export function printProblems(problems: Problem[]): void {
  for (const { problem, fix } of problems) print(`\nProblem: ${problem}\n    Fix: ${fix}`);
}
