import { judgePath } from '../paths/judge.ts';
import { type Call, type Handlers, refuseCall } from '../shell/call.ts';
import { readOptions } from '../shell/options.ts';

const LOOPBACK = /^(?:\w+:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?![\w.-])(?!:(?:9200|5984|8123))/;

/** A DELETE to a server under test on this machine is ordinary, unless the port is a database's. */
function refuseRemoteDelete(call: Call, methods: string[], urls: string[]): void {
  const deletes = methods.some((method) => method.toUpperCase() === 'DELETE');
  if (deletes && !urls.some((url) => LOOPBACK.test(url))) refuseCall('infrastructure', call);
}

function curl(call: Call): void {
  const options = readOptions(call.args, '-X --request -o --output -H --header -d --data -u -w -F -A -m -T');
  refuseRemoteDelete(call, options.values('-X --request'), options.operands);
  for (const file of options.values('-o --output')) judgePath(call.scope, 'overwrite', file);
}

export const SYSTEM_TOOLS: Handlers = {
  curl,
  'http https xh': (call) => refuseRemoteDelete(call, readOptions(call.args).operands.slice(0, 1), call.args),
  'gh glab': (call) => refuseRemoteDelete(call, readOptions(call.args, '-X --method').values('-X --method'), []),
  kill: (call) => {
    // Process 1 is the machine's first, and -1 is every process.
    const target = call.args.at(-1);
    if (call.args[0] !== '-l' && (target === '1' || (target === '-1' && call.args.length > 1)))
      refuseCall('system', call);
  },
  crontab: (call) => {
    // Installing a table replaces the old one.
    if (readOptions(call.args, '-u').operands.length > 0) refuseCall('system', call);
  },
};
