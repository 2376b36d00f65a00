import fs from 'node:fs';
import path from 'node:path';
import { type Command, Option } from 'commander';
import { callingAgent } from '../../src/hosts/index.ts';
import type { ModuleTest } from '../../src/modules/modules.ts';
import { findUp, type Project, projectAt } from '../../src/project/paths.ts';
import { requireRun, selectRun } from '../../src/run/select.ts';
import { approveShipment } from '../../src/ship/approval.ts';
import { finishShip } from '../../src/ship/commit/recovery.ts';
import { isAutomatic } from '../../src/ship/score/score.ts';
import { ship as shipChange } from '../../src/ship/ship.ts';
import type { Shipment } from '../../src/ship/shipment.ts';
import type { Workspace } from '../../src/ship/workspace.ts';
import { UsageError } from '../../src/system/errors.ts';
import { type Define, type RunOptions, repeatable, runOption } from '../cli/options.ts';
import { printResult } from '../cli/print.ts';
import { printShipment, workspaceOf } from '../cli/print-ship.ts';

interface Options extends RunOptions {
  message?: string[];
  finish?: string;
  rollback?: boolean;
  dryRun?: boolean;
}

const NOT_WITH_FINISH = ['message', 'test', 'rollback', 'dryRun', 'run', 'session'];

/** Each `--expect` belongs to the `--test` before it. */
function collectTests(command: Command): ModuleTest[] {
  const tests: ModuleTest[] = [];
  command.on('option:test', (text: string) => {
    if (text.trim() === '') throw new UsageError('--test is empty. Give it a command.');
    tests.push({ command: text });
  });
  command.on('option:expect', (expect: string) => {
    const test = tests.at(-1);
    if (!test || test.expect !== undefined) throw new UsageError('Each --expect must follow a --test of its own.');
    test.expect = expect;
  });
  return tests;
}

async function personAgrees({ state, decision, holds }: Shipment, { json }: Options): Promise<boolean> {
  if (state !== 'waiting' || decision !== 'approval-required' || json || callingAgent(process.env)) return false;
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const { confirm } = await import('@clack/prompts');
  return (
    (await confirm({ message: `Held because ${holds.join('; ')}. Commit it anyway?`, initialValue: false })) === true
  );
}

/** A path typed in one worktree means the same file in the worktree of the run. */
function resolveIn({ top }: Workspace, file: string): string {
  const absolute = path.resolve(file);
  const topHere = findUp(process.cwd(), '.git');
  const isHere = topHere !== null && findUp(absolute, '.git') === topHere;
  return isHere ? path.join(top, path.relative(topHere, absolute)) : absolute;
}

/** Where the run that is meant did its work. An agent that names no files means its own. */
function placeOfRun(here: Project, options: Options, namesPaths: boolean): Project {
  const named = (options.run ?? (!namesPaths && options.session)) ? requireRun(here, options, {}) : null;
  const meansOwn = !namesPaths && callingAgent(process.env)?.session;
  const run = (named ?? (meansOwn ? selectRun(here, {}, process.env) : null))?.run;
  if (!run?.worktree) return named?.project ?? here;
  if (fs.existsSync(run.worktree)) return projectAt(run.worktree);
  throw new UsageError(
    `Run ${run.id} worked in ${run.worktree}, which is gone. Name what to commit, with no --run: realcheck ship -m MESSAGE PATH…`,
  );
}

async function finish(workspace: Workspace, id: string, options: Options): Promise<void> {
  const shipment = await finishShip(workspace, id);
  if (!shipment) return printResult(options.json, { id }, `Finished ${id}.`);
  process.exitCode = shipment.state === 'committed' ? 0 : 1;
  printShipment(shipment, options);
}

export const ship: Define = (command, here) => {
  const tests = collectTests(command);
  command
    .argument('[paths...]', 'what to commit; "." is everything (default: what the session\'s run changed)')
    .option('-m, --message <text>', 'the commit message; each further one is a paragraph', repeatable)
    .option('--test <command>', 'a further test that must pass; repeatable')
    .option('--expect <text>', 'what the --test before it must print')
    .option('--rollback', 'if a stage fails, save the change and put the original files back')
    .option('--dry-run', 'check and score, and change nothing; exit 0 if it would be committed')
    .addOption(runOption('the run that made the change; it is shipped in its own worktree'))
    .option('--session <id>', "the session whose run made the change (default: the calling agent's)")
    .addOption(new Option('--finish <id>', 'finish this interrupted ship instead').conflicts(NOT_WITH_FINISH))
    .action(async (paths: string[], options: Options) => {
      if (options.finish !== undefined) {
        if (paths.length > 0) throw new UsageError('--finish goes on with the files that the ship had. Name no paths.');
        return finish(workspaceOf(here, options, options.finish), options.finish, options);
      }
      if (!options.message) throw new UsageError('There is no commit message. Give one with -m or --message.');
      if (paths.includes('')) throw new UsageError('A path is empty. Name a file, or "." for everything.');
      const workspace = workspaceOf(placeOfRun(here, options, paths.length > 0), options);
      let shipment = await shipChange(workspace, {
        message: options.message.join('\n\n'),
        paths: paths.map((file) => resolveIn(workspace, file)),
        runName: { run: options.run, session: options.session },
        tests,
        rollback: options.rollback ?? false,
        dryRun: options.dryRun ?? false,
      });
      if (await personAgrees(shipment, options)) shipment = await approveShipment(workspace, shipment.id);
      const isYes = options.dryRun ? isAutomatic(shipment.decision) : shipment.state === 'committed';
      process.exitCode = isYes ? 0 : 1;
      printShipment(shipment, options);
    });
};
