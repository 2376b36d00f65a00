// What the script of `attach.ts` starts, as `shim.cjs PROGRAM ARGUMENT…`.
import { orAbsent } from '../../../system/lenient-files.ts';
import { findProgram } from '../../../system/process/programs.ts';
import { FOLDER_VARIABLE } from '../adapter.ts';
import { planCargoTest } from '../cargo/run.ts';
import { planGoTest } from '../go/run.ts';
import { attemptFolder, removePreload } from '../javascript/node-options.ts';
import { startRecording } from '../javascript/recording.ts';
import { SAVED_OPTIONS } from './attach.ts';
import { runProgram } from './child.ts';
import type { Planner } from './plan.ts';

const PLANNERS: Record<string, Planner> = { go: planGoTest, cargo: planCargoTest };

async function main(program: string, args: string[]): Promise<number> {
  const { env } = process;
  if (env[SAVED_OPTIONS]) env.NODE_OPTIONS = env[SAVED_OPTIONS];
  delete env[SAVED_OPTIONS];
  const folder = attemptFolder(env) ?? env[FOLDER_VARIABLE];
  removePreload(env);
  // The shell has put the shim's own path there.
  if (env._) env._ = findProgram(program, env.PATH) ?? program;
  // A test of another runner has started this one.
  if (!folder) return runProgram(program, args);
  const plan = orAbsent(() => PLANNERS[program]?.(args));
  if (plan === null) return runProgram(program, args);
  // Without a plan the recording is never finished, so that the report does not look whole.
  const recording = orAbsent(() => startRecording(folder, `${program} test`, plan !== undefined));
  if (!plan || !recording) return runProgram(program, args);
  const exitCode = await plan(recording, folder);
  return recording.finish() ? 0 : exitCode;
}

const [program = '', ...args] = process.argv.slice(2);
void main(program, args).then((exitCode) => process.exit(exitCode));
