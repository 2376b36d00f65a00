import { type Command, Option } from 'commander';
import { isAccepted } from '../../src/check/result.ts';
import { verifyNow } from '../../src/gate/verify.ts';
import { callingAgent, HOST_NAMES, type HostName } from '../../src/hosts/index.ts';
import type { Project } from '../../src/project/paths.ts';
import { quoteTests } from '../../src/run/report/test-notes.ts';
import { describeCheck } from '../../src/run/report/wording.ts';
import { endedInPass } from '../../src/run/states.ts';
import { UsageError } from '../../src/system/errors.ts';
import { findProgram } from '../../src/system/process/programs.ts';
import { type ArmOptions, text, texts } from '../cli/arm-options.ts';
import { addRunOptions, type Define, type RunOptions } from '../cli/options.ts';
import { print, printJson, printResult } from '../cli/print.ts';

interface Options
  extends RunOptions,
    Pick<ArmOptions, 'goal' | 'verificationCommand' | 'prove' | 'review' | 'allowTestChanges'> {
  fresh?: boolean;
  base?: string;
  host?: HostName;
}

const WITH_BASE = [
  new Option('--goal <text>', 'what the change is to achieve (default: its commit messages)').argParser(text),
  new Option('--verification-command <command>', "the check (default: the base's)").argParser(text),
  new Option('--allow-test-changes <glob>', 'tests that may change freely; repeatable').argParser(texts),
  new Option('--prove', 'require a test that fails without the change'),
  new Option('--host <name>', 'whose client reviews (default: the first on PATH)').choices(HOST_NAMES),
  new Option('--no-review', 'do not have a model read the change against its goal'),
];

async function checkNow(project: Project, options: Options, command: Command): Promise<void> {
  const stray = WITH_BASE.find((option) => command.getOptionValueSource(option.attributeName()) === 'cli');
  if (stray) throw new UsageError(`${stray.long} needs --base. Add that, or leave it out.`);
  const result = await verifyNow(project, options, process.env);
  process.exitCode = isAccepted(result) ? 0 : 1;
  if (options.json) return printJson(result);
  print(`\`${result.command}\` ${describeCheck(result)}.`);
  if (result.tolerated) print(`Still failing, as before: ${quoteTests(result.failing)}.`);
  if (isAccepted(result)) return;
  if (result.digest) print(result.digest);
  if (result.logPath) print(`Full log: ${result.logPath}`);
  if (result.droppedSecrets.length > 0) print(`Secrets withheld from the check: ${result.droppedSecrets.join(', ')}`);
}

async function judgeAgainst(ref: string, project: Project, options: Options): Promise<void> {
  const { verifyBase } = await import('../../src/gate/base/verify-base.ts');
  const { env } = process;
  const host = options.host ?? callingAgent(env)?.host ?? HOST_NAMES.find((name) => findProgram(name, env.PATH));
  const { goal, verificationCommand: command, review, prove = false, allowTestChanges = [] } = options;
  const request = { ref, cwd: process.cwd(), goal, command, review, prove, allowTestChanges };
  const { row, report } = await verifyBase(project, request, host ? { host } : null);
  process.exitCode = endedInPass(row) ? 0 : 1;
  printResult(options.json, row, report.trimEnd());
}

export const verify: Define = (command, project) => {
  const base = new Option('--base <ref>', 'judge the working tree against its merge base with this, with no run');
  addRunOptions(command)
    .option('--fresh', 'run the check even if a pass on these files still holds')
    .addOption(base.argParser(text).conflicts(['run', 'session']));
  for (const option of WITH_BASE) command.addOption(option.helpGroup('With --base:'));
  command.action((options: Options) =>
    options.base ? judgeAgainst(options.base, project, options) : checkNow(project, options, command),
  );
};
