import fs from 'node:fs';
import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { ArmRequest } from '../../src/gate/arm/pin-run.ts';
import { MAX_ITERATIONS } from '../../src/project/config/schema.ts';
import type { Project } from '../../src/project/paths.ts';
import { unlessMissing } from '../../src/system/files.ts';
import { durationMs, type JsonOption, repeatable, sessionId, wholeNumber } from './options.ts';

const MAX_TEXT_CHARS = 100_000;

export interface ArmOptions extends JsonOption {
  goal?: string;
  verificationCommand?: string;
  verificationCwd?: string;
  verificationTimeout?: number;
  completionPromise?: string;
  duration?: number;
  maxIterations?: number;
  session?: string;
  baseline: boolean;
  prove?: boolean;
  review: boolean;
  ship?: boolean;
  task?: string[];
  passEnv?: string[];
  allowTestChanges?: string[];
  allowKnownFailures?: boolean;
  mustPass?: string[];
}

export function text(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  if (value.length > MAX_TEXT_CHARS) throw new InvalidArgumentError(`It must be under ${MAX_TEXT_CHARS} characters.`);
  return value;
}

export function texts(value: string, earlier?: string[]): string[] {
  return repeatable(text(value), earlier);
}

function promise(value: string): string {
  if (/[\r\n]/.test(value)) throw new InvalidArgumentError('It must fit on one line.');
  return text(value).trim();
}

function variableName(value: string, earlier?: string[]): string[] {
  if (!/^[A-Za-z_]\w*$/.test(value)) throw new InvalidArgumentError("It must be a variable's name, without a value.");
  return repeatable(value, earlier);
}

/** The flags that `setup-autonomous` and `run` share. */
export function addArmOptions(command: Command): Command {
  return command
    .option('--goal <text>', 'what the agent is to achieve', text)
    .option('--verification-command <command>', 'the check (default: verification.command in config)', text)
    .option(
      '--verification-cwd <dir>',
      "where the check runs (default: here, or the project's root for config's check)",
      text,
    )
    .option(
      '--verification-timeout <duration>',
      'time for one run of the check (default: from config, else auto)',
      durationMs,
    )
    .option('--completion-promise <text>', 'the agent must end with <promise>TEXT</promise>', promise)
    .option('--duration <duration>', 'time limit of the run (default: from config, else 4h)', durationMs)
    .option(
      '--max-iterations <n>',
      'most stops to block (default: from config, else 50)',
      wholeNumber(1, MAX_ITERATIONS),
    )
    .option('--session <id>', "the session that owns the run (default: the calling agent's)", sessionId)
    .option('--no-baseline', 'do not run the check now')
    .option('--prove', 'require a test that fails without the change')
    .option('--no-review', 'do not have a model read the change against its goal')
    .option('--ship', 'ship the change once it is verified')
    .option('--task <text>', 'a task that must be ticked; repeatable', texts)
    .option('--pass-env <name>', 'a variable that the check gets despite the scrub; repeatable', variableName)
    .option('--allow-known-failures', 'tests that fail at the baseline may go on failing')
    .option('--must-pass <text>', 'except the tests whose file or name contains this; repeatable', texts)
    .option('--allow-test-changes <glob>', 'tests that may change freely; repeatable', texts);
}

export function armRequest(project: Project, options: ArmOptions): ArmRequest {
  // A typed command means what it would in this shell; config's check belongs to the project's root.
  const cwd = path.resolve(options.verificationCwd ?? (options.verificationCommand ? '.' : project.root));
  return {
    goal: options.goal,
    command: options.verificationCommand,
    cwd: unlessMissing(() => fs.realpathSync(cwd)) ?? cwd,
    timeoutMs: options.verificationTimeout,
    promise: options.completionPromise,
    durationMs: options.duration,
    maxIterations: options.maxIterations,
    baseline: options.baseline,
    prove: options.prove ?? false,
    review: options.review,
    ship: options.ship ?? false,
    tasks: options.task ?? [],
    passEnv: options.passEnv ?? [],
    allowTestChanges: options.allowTestChanges ?? [],
    allowKnownFailures: options.allowKnownFailures,
    mustPass: options.mustPass,
  };
}
