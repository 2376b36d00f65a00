import { type Command, InvalidArgumentError, Option } from 'commander';
import { SESSION_ID } from '../../src/hosts/event.ts';
import type { Project } from '../../src/project/paths.ts';
import type { RunName } from '../../src/run/select.ts';
import { DURATION_HINT, parseDuration } from '../../src/system/duration.ts';

/** Adds a command's options and action. `project` is the one that holds the current folder. */
export type Define = (command: Command, project: Project) => void;

/** Every command has `--json`. */
export type JsonOption = { json?: boolean };
export type RunOptions = RunName & JsonOption;

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function durationMs(value: string): number {
  const ms = parseDuration(value);
  if (ms === null) throw new InvalidArgumentError(`It must be ${DURATION_HINT}.`);
  return ms;
}

export function wholeNumber(min: number, max: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** The flag by which every printed command names its run. */
export function runOption(description = 'the run with this ID, in any worktree'): Option {
  return new Option('--run <id>', description).conflicts('session').argParser((value) => {
    if (/^[\da-z]{1,64}$/.test(value)) return value;
    throw new InvalidArgumentError('It must be the ID of a run, as "realcheck status" shows it.');
  });
}

export function sessionId(value: string): string {
  if (SESSION_ID.test(value)) return value;
  throw new InvalidArgumentError('It must be up to 128 letters, digits, dots, dashes and underscores.');
}

export function addRunOptions(command: Command): Command {
  const session = "the run's session (default: the calling agent's, else the only unfinished run)";
  return command.addOption(runOption()).option('--session <id>', session, sessionId);
}
