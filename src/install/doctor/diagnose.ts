import { type ExecFileException, execFile } from 'node:child_process';
import fs from 'node:fs';
import { HOST_NAMES, HOSTS, type HostName, hasPlugin } from '../../hosts/index.ts';
import type { Problem } from '../../hosts/obstacles.ts';
import { loadConfig } from '../../project/config/load.ts';
import { packageVersion } from '../../project/package.ts';
import { type Env, isInstalled, LAUNCHER, type Project, statePath } from '../../project/paths.ts';
import { SECOND } from '../../system/duration.ts';
import { UsageError } from '../../system/errors.ts';
import { unlessMissing } from '../../system/files.ts';
import { hookCommand } from '../hook-command.ts';
import { adoptCommittedInstall } from '../init/choose-hosts.ts';
import { makePlan } from '../plan/install-plan.ts';
import { planMigration } from '../plan/release.ts';
import { NODE_PATH_FILE } from '../plan/runtime.ts';
import { compareVersions, outdatedNotice, runtimeVersion } from '../update/versions.ts';
import { changeRows } from '../write/describe-changes.ts';
import { readHostSettings } from './hook-problems.ts';

const PROBE_TIMEOUT_MS = 30 * SECOND;
const REINSTALL = 'Run "realcheck migrate" from the package, which a local install has in node_modules/.bin.';

export interface HostHealth {
  host: HostName;
  /** How many of the host's commands were run, and how many of those reached the runtime. */
  probed: number;
  answered: number;
  lastFiredAt: string | null;
}

export interface Diagnosis {
  ok: boolean;
  project: string;
  runtimeVersion: string | null;
  hosts: HostHealth[];
  findings: Problem[];
}

function probeProblem(error: ExecFileException | null, stderr: string): Problem | null {
  if (!error && /^realcheck \S+\n$/m.test(stderr) && !stderr.includes('realcheck:')) return null;
  const lines = stderr.trim().split('\n');
  const said = lines.find((line) => /realcheck[: ]|Error/.test(line) && !/^realcheck \S+$/.test(line)) ?? lines[0];
  if (said?.includes('Node was not found')) {
    return { problem: 'The hooks cannot find Node.', fix: `Install Node 20.19 or later. ${REINSTALL}` };
  }
  const cause = said || (error ? `its shell or Node failed (${error.code ?? error.signal})` : `${LAUNCHER} is missing`);
  return { problem: `A hook does not start: ${cause.slice(0, 300)}`, fix: REINSTALL };
}

/** Runs a registered command in its host's shell. The payload names no session, so the hook changes nothing. */
function probeHook(project: Project, host: HostName, command: string, env: Env): Promise<Problem | null> {
  const { shell, projectVariable = 'PWD' } = HOSTS[host];
  const hookEnv = { ...env, [projectVariable]: project.root, PWD: project.root, REALCHECK_DOCTOR: '1' };
  const options = { cwd: project.root, env: hookEnv, timeout: PROBE_TIMEOUT_MS, windowsHide: true };
  return new Promise((resolve) => {
    const child = execFile(shell(env), ['-c', command], options, (error, _, stderr) =>
      resolve(probeProblem(error, stderr)),
    );
    // A command that exits without reading is judged by its output.
    child.stdin?.on('error', () => {}).end('{}');
  });
}

async function orRefusal(problem: string, look: () => Promise<Problem[]> | Problem[]): Promise<Problem[]> {
  try {
    return await look();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return [{ problem, fix: error.message }];
  }
}

function driftFindings(project: Project): Problem[] {
  const notice = outdatedNotice(project);
  if (notice) return [{ problem: 'The runtime is older than the installed package.', fix: notice }];
  const [running, own] = [runtimeVersion(project), packageVersion()];
  const age = running ? compareVersions(running, own) : 0;
  // An older package cannot tell what a newer install should hold.
  if (age > 0) return [];
  const fix = 'Run "realcheck migrate".';
  if (age < 0) return [{ problem: `The hooks run realcheck ${running}, which is older than this ${own}.`, fix }];
  const plan = makePlan(project, planMigration);
  const deadNode = plan.changes.get(NODE_PATH_FILE)?.before?.toString().trim();
  if (deadNode) plan.changes.delete(NODE_PATH_FILE);
  const paths = changeRows(plan).map(({ path }) => path);
  return [
    ...(deadNode ? [{ problem: `The Node recorded for the hooks, ${deadNode}, is missing or broken.`, fix }] : []),
    ...(paths.length > 0 ? [{ problem: `Missing or changed since the install: ${paths.join(', ')}.`, fix }] : []),
  ];
}

/** Only realcheck's own commands are run: a changed entry is reported as drift, whatever it would do. */
async function checkHost(project: Project, host: HostName, env: Env): Promise<[HostHealth, Problem[]]> {
  const { hooks, rejections, problems } = await readHostSettings(project, host, env, []);
  const commands = [...new Set(Object.values(HOSTS[host].events))]
    .map((event) => hookCommand(host, event))
    .filter((command) => env.REALCHECK_VIA === 'plugin' || hooks.some((hook) => hook.command === command));
  const results = await Promise.all(commands.map((command) => probeHook(project, host, command, env)));
  const failures = results.filter((result) => result !== null);
  const lastFiredAt = unlessMissing(() => fs.statSync(statePath(project, 'fired', host)).mtime.toISOString());
  const health = { host, probed: commands.length, answered: commands.length - failures.length, lastFiredAt };
  return [health, [...rejections, ...problems, ...failures.slice(0, 1)]];
}

export async function diagnose(project: Project, env: Env): Promise<Diagnosis> {
  const { manifest, installed } = makePlan(project, adoptCommittedInstall);
  const registered = [...manifest.hosts, ...manifest.hooksOnly];
  const findings = await orRefusal('The config cannot be read.', () => loadConfig(project) && []);
  const hosts: HostHealth[] = [];
  if (!installed && !isInstalled(project)) {
    findings.push({ problem: `realcheck is not installed in ${project.root}.`, fix: 'Run "realcheck init".' });
  } else {
    // A runtime with no entries is one that the plugin installed.
    const isPluginOnly = registered.length === 0 && installed !== null;
    const hostEnv = { ...env, REALCHECK_VIA: isPluginOnly ? 'plugin' : undefined };
    for (const host of registered.length > 0 ? registered : HOST_NAMES.filter(hasPlugin)) {
      const [health, problems] = await checkHost(project, host, hostEnv);
      hosts.push(health);
      findings.push(...problems);
    }
    findings.push(...(await orRefusal('An installed file cannot be updated.', () => driftFindings(project))));
  }
  // A file that cannot be read is met by several checks, each with the same `file:line:` fix.
  const isSame = (a: Problem, b: Problem): boolean =>
    a.fix === b.fix && (a.problem === b.problem || /:\d+: /.test(a.fix));
  const distinct = findings.filter((finding, index) => findings.findIndex((other) => isSame(other, finding)) === index);
  const ok = distinct.length === 0;
  return { ok, project: project.root, runtimeVersion: runtimeVersion(project), hosts, findings: distinct };
}
