import { armRun } from '../../src/gate/arm/arm-run.ts';
import { describeArmed } from '../../src/gate/arm/describe-armed.ts';
import { siblingProjects } from '../../src/git/worktrees.ts';
import { type Agent, callingAgents, HOSTS } from '../../src/hosts/index.ts';
import { findUp, isInstalled, LAUNCHER, type Project } from '../../src/project/paths.ts';
import { runSummary } from '../../src/run/report/summary.ts';
import { hasHookFired, hooksLastFired, sessionStartedAt } from '../../src/run/sessions.ts';
import { UsageError } from '../../src/system/errors.ts';
import { type ArmOptions, addArmOptions, armRequest } from '../cli/arm-options.ts';
import type { Define } from '../cli/options.ts';
import { print, printResult, warn } from '../cli/print.ts';

const viaPlugin = process.env.REALCHECK_VIA === 'plugin';

/** Of agents that started one another, the innermost is the one whose session began last. */
function innermostAgent(project: Project): Agent | undefined {
  const startedAt = ({ session }: Agent): number => (session ? sessionStartedAt(project, session) : 0);
  return callingAgents(process.env).sort((a, b) => startedAt(b) - startedAt(a))[0];
}

/** Refuses to arm where no hook would fire, since the run would look gated and not be. */
async function refuseUngated(project: Project, { host, session }: Agent): Promise<void> {
  // Where a hook passes the session on, knowing it shows that hooks fire.
  if (session && (viaPlugin || HOSTS[host].passSession || hasHookFired(project, session))) return;
  const { hookProblems } = await import('../../src/install/doctor/hook-problems.ts');
  const fixes = (await hookProblems(project, host, process.env)).map(({ problem, fix }) => `${problem} ${fix}`);
  // In a fresh worktree the entries are loaded, but silent until arming installs the launcher.
  if (session && !findUp(project.root, LAUNCHER) && fixes.length === 0) return;
  const missing = session ? `No hook of ${host} has fired in this session` : `${host} did not pass on its session id`;
  const cause = hooksLastFired(project)[host] ? missing : `No hook of ${host} has ever fired here`;
  const restart = `Restart the agent so that it loads ${HOSTS[host].settingsFile}; "realcheck doctor" checks the hooks.`;
  const fix = fixes.join('\n') || [restart, HOSTS[host].skippedSettingsHint].filter(Boolean).join(' ');
  throw new UsageError(`${cause}, so nothing would gate the run.\n${fix}`);
}

async function installMissing(project: Project, agent: Agent | undefined): Promise<string[]> {
  if (isInstalled(project) && !viaPlugin) return [];
  const { ensureInstalled } = await import('../../src/install/update/ensure-installed.ts');
  return ensureInstalled(project, { hosts: agent ? [agent.host] : [] });
}

const setupAutonomous: Define = (command, project) => {
  addArmOptions(command).action(async (options: ArmOptions) => {
    if (!viaPlugin && ![project, ...siblingProjects(project)].some(isInstalled)) {
      throw new UsageError(
        `realcheck is not installed in ${project.root}, so nothing would gate the run. Run "realcheck init".`,
      );
    }
    const caller = innermostAgent(project);
    const agent = !options.session || options.session === caller?.session ? caller : undefined;
    if (agent && !options.session) await refuseUngated(project, agent);
    const run = await armRun(
      project,
      { ...armRequest(project, options), byAgent: caller },
      {
        origin: 'setup',
        session: options.session ?? agent?.session ?? null,
        host: agent?.host ?? null,
        clientPid: (agent && HOSTS[agent.host].clientPid?.(process.env)) ?? null,
      },
      { prepare: () => installMissing(project, agent), tell: options.json ? warn : print },
    );
    printResult(options.json, runSummary({ project, run }), describeArmed(project, run));
  });
};

export { setupAutonomous as 'setup-autonomous' };
