import { isListed } from '../../system/patterns.ts';
import { type Call, type Handlers, refuseCall } from '../interpret/call.ts';
import { readOptions } from '../interpret/options.ts';

/** What ends or waives a run, and the hook entry point, through which a verdict could be forged. */
const FOR_PEOPLE = 'cancel pause uninstall approve hook';

function realcheck(call: Call): void {
  if (call.scope.inspection.context.as !== 'agent' || call.args.includes('--help')) return;
  const subcommand = readOptions(call.args, '--session --run').operands[0] ?? '';
  if (isListed(FOR_PEOPLE, subcommand)) refuseCall('run-control', call);
}

/** The hosts' own commands for switching hooks or our plugin off. */
const HOST_SWITCH =
  /^(?:(?:plugin|extension)s? (?:disable|uninstall|remove) .*realcheck|config set .*disableAllHooks|features disable \w*hooks|hooks disable)/;

function configureHost(call: Call): void {
  const isAgent = call.scope.inspection.context.as === 'agent';
  if (isAgent && HOST_SWITCH.test(call.args.slice(0, 8).join(' '))) refuseCall('run-control', call);
}

export const REALCHECK: Handlers = {
  'realcheck realcheck.cjs realcheck_cjs realcheck.js realcheck.ts': realcheck,
  'claude codex gemini': configureHost,
};
