import { type Call, type Handlers, isListed, refuseCall } from '../shell/call.ts';

/** What ends or waives a run, and the hook entry point, through which a verdict could be forged. */
const FOR_PEOPLE = 'cancel pause uninstall approve hook';

function realcheck(call: Call): void {
  if (call.scope.inspection.context.as !== 'agent' || call.args.includes('--help')) return;
  const subcommand = call.args.find((arg) => !arg.startsWith('-')) ?? '';
  if (isListed(FOR_PEOPLE, subcommand)) refuseCall('run-control', call);
}

function managePlugins(call: Call): void {
  const removes = /^plugins? (?:disable|uninstall|remove) .*realcheck/.test(call.args.slice(0, 8).join(' '));
  if (removes && call.scope.inspection.context.as === 'agent') refuseCall('run-control', call);
}

export const REALCHECK: Handlers = {
  'realcheck realcheck.cjs realcheck.js realcheck.ts': realcheck,
  claude: managePlugins,
};
