import fs from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { orAbsent } from '../../../system/lenient-files.ts';
import type { Recording } from '../javascript/recording.ts';
import { type Listener, listenTo, print } from '../shim/child.ts';
import type { Planner } from '../shim/plan.ts';
import { type CargoCommand, commandLine, has, option, parseCargoCommand } from './arguments.ts';
import { createCargoOutput } from './output.ts';
import { type Quiet, withoutQuiet } from './quiet.ts';
import { reportCargoTests } from './results.ts';
import { selectTests } from './select.ts';
import { readWorkspace, type Workspace } from './workspace.ts';

/** Cargo's exit code for any failure. */
const FAILED = 101;

function sharesOnePipe(): boolean {
  const [stdout, stderr] = [fs.fstatSync(1), fs.fstatSync(2)];
  return stdout.dev === stderr.dev && stdout.ino === stderr.ino;
}

async function runOnce(
  command: CargoCommand,
  render: Quiet['render'],
  workspace: Workspace,
  recording: Recording,
  folder: string,
): Promise<{ exitCode: number; isClean: boolean }> {
  const output = createCargoOutput();
  const listen = (descriptor: number, ...readers: ((line: string) => void)[]): Listener => ({
    copyTo: render ? undefined : descriptor,
    onLine(line) {
      // The harness ends a colour with a choice of character set too.
      const plain = stripVTControlCharacters(line.replaceAll('\x1b(B', '')).replace(/\r?\n$/, '');
      for (const read of readers) read(plain);
      if (render) print(descriptor, render(line, plain));
    },
  });
  const isMerged = sharesOnePipe();
  const stdout = listen(1, output.readHarness, ...(isMerged ? [output.readCargo] : []));
  const stderr = isMerged ? 'merged' : listen(2, output.readCargo);
  const exitCode = await listenTo(commandLine(command), folder, stdout, stderr);
  const isExplained = orAbsent(() => reportCargoTests(output, isMerged, workspace, recording)) ?? false;
  const ranAll = has(command.options, '--no-fail-fast') && output.launches.some(({ hasFailed }) => hasFailed);
  return { exitCode, isClean: isExplained && (exitCode === 0 || (exitCode === FAILED && ranAll)) };
}

/** Reads what `cargo test` prints. A runner of ours would displace the user's, and would not see the doctests. */
export const planCargoTest: Planner = (args) => {
  const given = parseCargoCommand(args);
  if (!given || has([...given.options, ...given.harness], '--no-run', '--list', '--help', '-h')) return null;
  const { command, render } = withoutQuiet(given);
  if (has(command.options, '-C') || has(command.harness, '--format')) throw new Error('Its output cannot be read');
  const workspace = readWorkspace(command);

  return async (recording, folder) => {
    const { isSelecting, wantsAllFailures, isSelected } = recording;
    if ((isSelecting || wantsAllFailures) && !has(command.options, '--no-fail-fast')) {
      command.options.push(option('--no-fail-fast'));
    }
    const commands = isSelecting
      ? await selectTests(command, isSelected, workspace, folder).catch(() => null)
      : [command];
    if (!commands) recording.spoil();
    let exitCode = 0;
    for (const own of commands ?? [command]) {
      const ending = await runOnce(own, render, workspace, recording, folder);
      exitCode ||= ending.exitCode;
      if (!ending.isClean) recording.spoil();
      // What broke this build would break the next.
      if (ending.exitCode !== 0 && !ending.isClean) break;
    }
    return exitCode;
  };
};
