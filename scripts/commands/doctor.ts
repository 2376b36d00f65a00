import { HOSTS } from '../../src/hosts/index.ts';
import { diagnose, type HostHealth } from '../../src/install/doctor/diagnose.ts';
import { formatDuration } from '../../src/system/duration.ts';
import type { Define, JsonOption } from '../cli/options.ts';
import { print, printJson } from '../cli/print.ts';
import { printProblems } from '../cli/print-plan.ts';
import { shipsToFinish } from '../cli/ships-to-finish.ts';

function describeHost({ host, probed, answered, lastFiredAt }: HostHealth): string {
  const fired = lastFiredAt
    ? `A hook last fired ${formatDuration(Date.now() - Date.parse(lastFiredAt))} ago.`
    : 'No hook has fired yet: start a new session.';
  return `${HOSTS[host].title}: ${answered} of ${probed} hook commands answered. ${fired}`;
}

export const doctor: Define = (command, here) => {
  command.action(async ({ json }: JsonOption) => {
    const install = await diagnose(here, process.env);
    const ships = (await shipsToFinish(here)).map(({ problem, fix }) => ({ problem, fix }));
    const diagnosis = { ...install, ok: install.ok && ships.length === 0, findings: [...ships, ...install.findings] };
    const { ok, project, runtimeVersion, hosts, findings } = diagnosis;
    if (!ok) process.exitCode = 1;
    if (json) return printJson(diagnosis);
    print([`Project: ${project}`, `Runtime: ${runtimeVersion ?? 'missing'}`, ...hosts.map(describeHost)].join('\n'));
    if (ok) print('\nNo problems found.');
    printProblems(findings);
  });
};
