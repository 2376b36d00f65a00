import { makePlan } from '../../src/install/plan/install-plan.ts';
import { planUninstall, uninstall as removeInstall } from '../../src/install/uninstall.ts';
import { STATE_DIR } from '../../src/project/paths.ts';
import type { Define, JsonOption } from '../cli/options.ts';
import { print, printJson } from '../cli/print.ts';
import { planJson, printDryRun, printPlan } from '../cli/print-plan.ts';

export const uninstall: Define = (command, project) => {
  command
    .option('--dry-run', 'show the diff and remove nothing')
    .action(async ({ dryRun, json }: JsonOption & { dryRun?: true }) => {
      if (dryRun) {
        const plan = makePlan(project, planUninstall);
        return json ? printJson(planJson(plan)) : printDryRun(plan);
      }
      const { plan, kept, vault } = await removeInstall(project);
      if (json) return printJson({ ...planJson(plan), kept, vault });
      printPlan(
        plan,
        plan.changes.size > 0 ? `Removed realcheck from ${plan.root}.` : 'realcheck is not installed here.',
      );
      if (kept.length > 0) {
        print(
          `\nKept your history and settings in ${STATE_DIR}/: ${kept.join(', ')}. Delete that folder to remove them.`,
        );
      }
      if (vault) print(`Kept the saved copies of your files in ${vault}. Delete that folder to remove them.`);
    });
};
