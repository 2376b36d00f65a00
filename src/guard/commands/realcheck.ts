import { ALL_HOSTS, HOST_NAMES } from '../../hosts/index.ts';
import { readOptions } from '../../shell/options.ts';
import { isListed } from '../../system/patterns.ts';
import { type Call, type Handlers, refuseCall } from '../interpret/call.ts';
import { isAgent } from '../interpret/scope.ts';

/** What ends or waives a run, and the hook entry point, through which a verdict could be forged. */
const FOR_PEOPLE = 'cancel pause uninstall approve hook';

function realcheck(call: Call): void {
  if (!isAgent(call.scope) || call.args.includes('--help')) return;
  const subcommand = readOptions(call.args, '--session --run').operands[0] ?? '';
  if (isListed(FOR_PEOPLE, subcommand)) refuseCall('run-control', call);
}

const REMOVES_PLUGIN = /^(?:plugin|extension)s? (?:disable|uninstall|remove) .*realcheck/;

function configureHost(call: Call): void {
  const words = call.args.slice(0, 8).join(' ');
  const disables = REMOVES_PLUGIN.test(words) || ALL_HOSTS.some((host) => host.disablingCommand.test(words));
  if (isAgent(call.scope) && disables) refuseCall('run-control', call);
}

export const REALCHECK: Handlers = {
  'realcheck realcheck.cjs realcheck_cjs realcheck.js realcheck.ts': realcheck,
  [HOST_NAMES.join(' ')]: configureHost,
};
