import { Command, CommanderError } from 'commander';
import { reportProgressTo } from '../../src/check/progress.ts';
import { packageVersion } from '../../src/project/package.ts';
import { findProject } from '../../src/project/paths.ts';
import { describeError, errorCode } from '../../src/system/errors.ts';
import type { Define } from './options.ts';
import { tell, warn } from './print.ts';

/** A module exports each of its commands under the command's name. Only the one in use is loaded. */
type Load = () => Promise<Record<string, Define>>;

export const COMMANDS: Record<string, [summary: string, load: Load]> = {
  init: ['Install the hooks, skills and runtime in this project', () => import('../commands/init.ts')],
  migrate: ['Bring the installed files up to this version', () => import('../commands/migrate.ts')],
  uninstall: ['Remove what init installed', () => import('../commands/uninstall.ts')],
  doctor: ['Prove that the hooks fire, and say how to fix them', () => import('../commands/doctor.ts')],
  'setup-autonomous': [
    'Arm a run: the session cannot end until the check passes',
    () => import('../commands/setup-autonomous.ts'),
  ],
  run: ['Arm a run, start the agent headless and print the report', () => import('../commands/run.ts')],
  status: ['Show runs and their verdicts', () => import('../commands/status.ts')],
  pause: ['Stop gating a run for now', () => import('../commands/change-state.ts')],
  resume: ['Gate a paused, blocked or interrupted run again', () => import('../commands/change-state.ts')],
  cancel: ['End a run as not verified', () => import('../commands/change-state.ts')],
  blocked: ['Say that the run cannot go on without a person, and why', () => import('../commands/change-state.ts')],
  verify: ["Run a run's check now, or judge a branch against its base", () => import('../commands/verify.ts')],
  log: ['Show the audit trail', () => import('../commands/log.ts')],
  guard: ['Classify a shell command without running it', () => import('../commands/guard.ts')],
  digest: ['Show what the agent would be shown of the output on stdin', () => import('../commands/digest.ts')],
  scan: ['Look for secrets that a commit adds', () => import('../commands/scan.ts')],
  ship: ['Test, score and commit a change', () => import('../commands/ship.ts')],
  approve: ['Approve a waiting ship, or the test edits of a run', () => import('../commands/approval.ts')],
  reject: ['Decline a waiting ship and keep its files', () => import('../commands/approval.ts')],
  restore: ['Bring back files that a rollback or revert saved', () => import('../commands/undo.ts')],
  coverage: ['List the modules and their tests', () => import('../commands/coverage.ts')],
  watchdog: ['Boot the app, and revert a shipped commit that broke it', () => import('../commands/undo.ts')],
  selfimprove: ['Turn repeated failures into lessons', () => import('../commands/learning.ts')],
  lessons: ['List lessons, or drop one', () => import('../commands/learning.ts')],
  serve: ['Serve the read-only dashboard and API on loopback', () => import('../commands/serve.ts')],
};

export async function defineCommand(command: Command): Promise<Command> {
  const module = await COMMANDS[command.name()]?.[1]();
  module?.[command.name()]?.(command, findProject(process.cwd()));
  return command.option('--json', 'print the result as JSON');
}

async function run(args: string[]): Promise<void> {
  const program = new Command('realcheck')
    .description('A run ends when the check passes, not when the agent says so.')
    .version(packageVersion())
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text) => warn(text.trimEnd()) })
    .addHelpText('after', '\nExit 0 is yes, 1 is no, 2 is a wrong call or bad input.');
  // `run` draws its own progress line.
  if (args[0] !== 'run') reportProgressTo((line) => tell(`${line}\n`));
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const [name, [summary]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name !== wanted) continue;
    command.showHelpAfterError(`Run "realcheck ${name} --help" for its options.`);
    await defineCommand(command);
  }
  await program.showHelpAfterError('Run "realcheck --help" for the commands.').parseAsync(args, { from: 'user' });
}

export function main(args: string[]): void {
  run(args).catch((error: unknown) => {
    if (errorCode(error) === 'EPIPE') return;
    if (!(error instanceof CommanderError)) warn(`realcheck: ${describeError(error)}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  });
}
