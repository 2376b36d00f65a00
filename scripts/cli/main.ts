import { Command, CommanderError } from 'commander';
import { reportProgressTo } from '../../src/check/progress.ts';
import { packageVersion } from '../../src/project/package.ts';
import { describeError, errorCode } from '../../src/system/errors.ts';
import { COMMANDS, defineCommand } from './commands.ts';
import { tell, warn } from './print.ts';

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
