import os from 'node:os';
import tty from 'node:tty';
import { type Command, Option } from 'commander';
import { describeArmed } from '../../src/gate/arm/describe-armed.ts';
import { mainCheckout } from '../../src/git/worktrees.ts';
import { type ClientSetup, setUpClient } from '../../src/headless/client/setup.ts';
import { startProgress } from '../../src/headless/progress.ts';
import { abortOnSignals, runHeadless } from '../../src/headless/run-headless.ts';
import { findUnfinished, type TakenRun, takeNew, takeUnfinished } from '../../src/headless/take-run.ts';
import { describeClient } from '../../src/headless/wording.ts';
import { DEFAULT_HOST, HOST_NAMES, type HostName } from '../../src/hosts/index.ts';
import { hookProblems } from '../../src/install/doctor/hook-problems.ts';
import { hostsInUse } from '../../src/install/init/choose-hosts.ts';
import { projectToInit } from '../../src/install/init/init.ts';
import { readManifest } from '../../src/install/manifest.ts';
import { ensureInstalled } from '../../src/install/update/ensure-installed.ts';
import { clean } from '../../src/output/clean.ts';
import { type Project, projectAt } from '../../src/project/paths.ts';
import { runSummary } from '../../src/run/report/summary.ts';
import { endedInPass } from '../../src/run/states.ts';
import { detectChecks } from '../../src/runners/detect.ts';
import { HOUR } from '../../src/system/duration.ts';
import { UsageError } from '../../src/system/errors.ts';
import { findProgram } from '../../src/system/process/programs.ts';
import { type ArmOptions, addArmOptions, armRequest } from '../cli/arm-options.ts';
import { type Define, durationMs, runOption } from '../cli/options.ts';
import { printResult, tell } from '../cli/print.ts';
import { stopAndShip } from '../stop-and-ship.ts';

interface Options extends ArmOptions {
  run?: string;
  host?: HostName;
  waitOnLimit: number;
}

/** These say how to drive a run, not what it is. */
const DRIVING_OPTIONS = ['run', 'session', 'host', 'waitOnLimit', 'json'];

/** The first host whose client is on PATH. Installed hosts come first, then those that the project uses. */
function defaultHost(project: Project): HostName {
  const installed = (readManifest(project) ?? readManifest(projectAt(mainCheckout(project.root))))?.hosts ?? [];
  const hosts = installed.length > 0 ? installed : hostsInUse(project.root);
  return (
    [...hosts, ...(installed.length > 0 ? [] : HOST_NAMES)].find((host) => findProgram(host, process.env.PATH)) ??
    hosts[0] ??
    DEFAULT_HOST
  );
}

async function prepareHooks(project: Project, { host, env, userArgs }: ClientSetup): Promise<string[]> {
  const written = await ensureInstalled(project, { hosts: [host], env });
  if (written.length > 0) tell(`Installed realcheck's hooks for ${host} in ${project.root}.\n`);
  const problems = await hookProblems(project, host, env, userArgs);
  if (problems.length > 0) throw new UsageError(problems.map(({ problem, fix }) => `${problem} ${fix}`).join('\n'));
  return written;
}

async function take(clientArgs: string[], options: Options, command: Command): Promise<[TakenRun, ClientSetup]> {
  const project = projectToInit(process.cwd());
  const given = Object.keys(options).filter((name) => command.getOptionValueSource(name) === 'cli');
  const mayResume = given.every((name) => DRIVING_OPTIONS.includes(name));
  if (options.run && !mayResume) {
    throw new UsageError('--run resumes a run as it was armed. Leave out the arming flags, or --run to arm a new one.');
  }
  const unfinished = (options.run ?? options.session) && mayResume ? await findUnfinished(project, options) : null;
  const ownHost = unfinished?.run.host;
  if (ownHost && options.host && options.host !== ownHost) {
    throw new UsageError(`Session ${unfinished.run.key} belongs to ${ownHost}. Leave out --host.`);
  }
  const setup = await setUpClient(ownHost ?? options.host ?? defaultHost(project), clientArgs, process.env);
  if (unfinished) {
    await prepareHooks(unfinished.project, setup);
    return [await takeUnfinished(unfinished), setup];
  }
  const prepare = async (): Promise<string[]> => {
    const written = await prepareHooks(project, setup);
    if (options.baseline) tell('Taking the baseline.\n');
    return written;
  };
  const asked = armRequest(project, options);
  const request = { ...asked, fallbackCommand: detectChecks(asked.cwd)[0] };
  const steps = { prepare, tell: (line: string) => tell(`${line}\n`) };
  return [await takeNew(project, request, setup, options.session, steps), setup];
}

async function runAgent(clientArgs: string[], options: Options, command: Command): Promise<void> {
  // Commander takes a stray word for one of the client's too.
  if (clientArgs.length > 0 && process.argv.at(-clientArgs.length - 1) !== '--') {
    throw new UsageError(
      `Unexpected "${clientArgs[0]}". Give the goal with --goal, and the client's arguments after "--".`,
    );
  }
  const [taken, setup] = await take(clientArgs, options, command);
  const signal = abortOnSignals();
  const { project } = taken;
  const resuming = `Resuming run ${taken.run.id} of session ${taken.run.key}.`;
  tell(`${taken.isNew ? clean(describeArmed(project, taken.run)) : resuming}\n`);
  tell(`Starting: ${describeClient(setup)}  (change it after "--")\n`);
  const progress = startProgress(taken.run, tell, tty.isatty(2) && process.env.TERM !== 'dumb');
  const ended = await runHeadless(taken, {
    setup,
    progress,
    signal,
    waitLimitMs: options.waitOnLimit,
    gate: stopAndShip,
  });
  if (!endedInPass(ended.run) || (ended.run.ship && !ended.run.shipped)) {
    process.exitCode = signal.aborted ? 128 + os.constants.signals[signal.reason as NodeJS.Signals] : 1;
  }
  printResult(options.json, runSummary({ project, run: ended.run }), ended.report.trimEnd());
}

export const run: Define = (command) => {
  addArmOptions(command)
    .usage('[options] [-- client arguments]')
    .argument('[client arguments...]', 'passed to the client; a permission flag replaces the default of its kind')
    .addOption(runOption('resume the unfinished run with this ID, in its own worktree'))
    .addOption(new Option('--host <name>', 'the agent (default: the one that the project uses)').choices(HOST_NAMES))
    .addOption(
      new Option('--wait-on-limit <duration>', 'most time to wait out usage limits and API errors; 0 never waits')
        .argParser((value) => (/^0[smh]?$/.test(value) ? 0 : durationMs(value)))
        .default(6 * HOUR, '6h'),
    )
    .addHelpText('after', '\nExit 0 only if the run ends verified or no-new-failures and, with --ship, committed.')
    .action(runAgent);
};
