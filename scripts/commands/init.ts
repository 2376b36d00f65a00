import fs from 'node:fs';
import tty from 'node:tty';
import { isCancel, multiselect, text } from '@clack/prompts';
import { InvalidArgumentError } from 'commander';
import { ALL_HOSTS, DEFAULT_HOST, HOST_NAMES, HOSTS, type HostName } from '../../src/hosts/index.ts';
import { hookProblems } from '../../src/install/doctor/hook-problems.ts';
import { hostsInUse } from '../../src/install/init/choose-hosts.ts';
import { firstRunAdvice } from '../../src/install/init/first-run.ts';
import { type InitChoices, initPlanner, projectToInit } from '../../src/install/init/init.ts';
import { makePlan } from '../../src/install/plan/install-plan.ts';
import { install } from '../../src/install/write/apply.ts';
import { loadConfig } from '../../src/project/config/load.ts';
import { configPath, isInstalled, type Project } from '../../src/project/paths.ts';
import { detectChecks } from '../../src/runners/detect.ts';
import { UsageError } from '../../src/system/errors.ts';
import type { Define, JsonOption } from '../cli/options.ts';
import { print, printJson } from '../cli/print.ts';
import { planJson, printDryRun, printPlan, printProblems } from '../cli/print-plan.ts';

interface Options extends JsonOption {
  host?: HostName[];
  shared?: true;
  always?: true;
  yes?: true;
  dryRun?: true;
}

function hostList(value: string, earlier: HostName[] = []): HostName[] {
  const names = value.split(',').map((name) => name.trim()) as HostName[];
  if (names.every((name) => HOST_NAMES.includes(name))) return [...earlier, ...names];
  throw new InvalidArgumentError(`It must be one or more of ${HOST_NAMES.join(', ')}, with commas between them.`);
}

const ASK_HOSTS = 'Which agents work in this project?';
const ASK_COMMAND = 'Which command must pass before a run may end? Leave it empty to choose at each run.';

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (isCancel(answer)) throw new UsageError('Cancelled. Nothing was changed.');
  return answer as Exclude<Answer, symbol>;
}

async function choose(project: Project, options: Options): Promise<InitChoices> {
  const hasConfig = fs.existsSync(configPath(project));
  let hosts = options.host ?? [];
  let command = hasConfig ? null : (detectChecks(project.root)[0] ?? null);
  const mayAsk = !options.yes && !options.json && !process.env.CI && tty.isatty(0) && tty.isatty(1);
  if (mayAsk && !isInstalled(project)) {
    const agents = HOST_NAMES.map((value) => ({ value, label: HOSTS[value].title }));
    const whichHosts = { message: ASK_HOSTS, options: agents, initialValues: hostsInUse(project.root) };
    if (hosts.length === 0) hosts = answered(await multiselect(whichHosts));
    if (!hasConfig)
      command = answered(await text({ message: ASK_COMMAND, initialValue: command ?? '' })).trim() || null;
  }
  return { hosts, command, shared: options.shared ?? false, always: options.always ?? false };
}

async function initProject(options: Options): Promise<void> {
  const project = projectToInit(process.cwd());
  const config = loadConfig(project);
  const choices = await choose(project, options);
  const plan = (options.dryRun ? makePlan : install)(project, initPlanner(choices));
  const command = config.verification.command ?? choices.command;
  const { hosts, release } = plan.manifest;
  const toCheck = options.dryRun ? [] : hosts;
  const problems = (await Promise.all(toCheck.map((host) => hookProblems(project, host, process.env)))).flat();
  if (options.json) return printJson({ ...planJson(plan), verificationCommand: command, problems });
  if (options.dryRun) return printDryRun(plan);

  const titles = hosts.map((host) => HOSTS[host].title).join(', ');
  const state = plan.changes.size > 0 ? 'is installed' : 'was already installed';
  printPlan(plan, `realcheck ${release} ${state} in ${plan.root} for ${titles}.`);
  printProblems(problems);
  print(`\n${firstRunAdvice(project, process.cwd(), command, config.gate.always || choices.always)}`);
}

export const init: Define = (command) => {
  const sharedFiles = ALL_HOSTS.flatMap(({ sharedSettingsFile }) => sharedSettingsFile ?? []);
  command
    .option(
      '--host <names>',
      `${HOST_NAMES.join(',')} (default: those that the project uses, else ${DEFAULT_HOST})`,
      hostList,
    )
    .option('--shared', `also put the entries in ${sharedFiles.join(', ')}, to commit for the team`)
    .option('--always', 'gate every turn that changes files, with no run armed')
    .option('-y, --yes', 'ask nothing, even at a terminal')
    .option('--dry-run', 'show the diff and write nothing')
    .action(initProject);
};
