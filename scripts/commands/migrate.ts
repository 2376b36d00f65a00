import { makePlan } from '../../src/install/plan/install-plan.ts';
import { planMigration } from '../../src/install/plan/release.ts';
import { outdatedNotice } from '../../src/install/update/versions.ts';
import { install } from '../../src/install/write/apply.ts';
import type { Project } from '../../src/project/paths.ts';
import { describeError } from '../../src/system/errors.ts';
import type { Define, JsonOption } from '../cli/options.ts';
import { print, printJson, warn } from '../cli/print.ts';
import { planJson, printDryRun, printPlan } from '../cli/print-plan.ts';

type Options = JsonOption & { dryRun?: true; check?: true };

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];

function migrateProject(project: Project, { dryRun, check, json }: Options): void {
  const plan = (dryRun || check ? makePlan : install)(project, planMigration);
  const { release } = plan.manifest;
  // Called through the launcher, this is the old runtime, which finds nothing to do by itself.
  const behind = plan.changes.size === 0 ? outdatedNotice(project) : null;
  if (behind) plan.notes.push(behind);
  if (check && (plan.changes.size > 0 || behind)) process.exitCode = 1;
  if (json) printJson(planJson(plan));
  else if (dryRun) printDryRun(plan);
  else if (plan.changes.size === 0)
    printPlan(plan, behind ? 'Nothing was changed.' : `realcheck ${release} is up to date.`);
  else if (!check) printPlan(plan, `Migrated to realcheck ${release}.`);
  else {
    printPlan({ ...plan, notes: [] }, `These files differ from realcheck ${release}:`);
    print('\nRun "realcheck migrate" to write them, or add --dry-run to see the diff.');
  }
}

export const migrate: Define = (command, project) => {
  command
    .option('--dry-run', 'show the diff and write nothing')
    .option('--check', 'write nothing, and exit 1 if anything would change')
    .action((options: Options) => {
      try {
        migrateProject(project, options);
      } catch (error) {
        // A package manager's install must succeed where migrating cannot, as in an image built from package.json alone.
        if (options.check || !INSTALL_SCRIPTS.includes(process.env.npm_lifecycle_event ?? '')) throw error;
        warn(`realcheck did not migrate: ${describeError(error)}`);
      }
    });
};
