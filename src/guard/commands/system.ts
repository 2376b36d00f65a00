import { isHostName } from '../../hosts/index.ts';
import { UNKNOWN } from '../../shell/marks.ts';
import { flagValues, readOptions } from '../../shell/options.ts';
import { type Call, type Handlers, refuseCall } from '../interpret/call.ts';
import { judgePaths } from '../paths/judge.ts';

/** An installer that is piped into a shell is common enough to be let through, unlike other unknown text. */
const DOWNLOAD = `${UNKNOWN}download`;
const CURL_VALUES = '-X --request -o --output -H --header -d --data -u -w -F -A -m -T';
const LOOPBACK =
  /^(?:\w+:\/\/)?(?:(?:[\w-]{1,63}\.)?localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?![\w.-])(?!:(?:9200|5984|8123))/;

/** The names that a host's Node, its shell or the hook itself go by. */
const AGENT_PROCESS = /^(?:node|realcheck|(?:ba|z)?sh|\.\*?)$/;

/** A DELETE to a server under test on this machine is ordinary, unless the port is a database's. */
function refuseRemoteDelete(call: Call, methods: string[], urls: string[]): void {
  const deletes = methods.some((method) => method.toUpperCase() === 'DELETE');
  if (deletes && !urls.some((url) => LOOPBACK.test(url))) refuseCall('infrastructure', call);
}

function curl(call: Call): string {
  const options = readOptions(call.args, CURL_VALUES);
  refuseRemoteDelete(call, options.values('-X --request'), options.operands);
  if (options.operands.some((url) => url.includes('/_delete_by_query'))) refuseCall('database', call);
  judgePaths(call.scope, 'overwrite', options.values('-o --output'));
  return DOWNLOAD;
}

export const SYSTEM_TOOLS: Handlers = {
  curl,
  wget: (call) => {
    const { values } = readOptions(call.args, '--method -O --output-document -o -P');
    refuseRemoteDelete(call, values('--method'), call.args);
    judgePaths(call.scope, 'overwrite', values('-O --output-document'));
    return DOWNLOAD;
  },
  'http https xh': (call) => refuseRemoteDelete(call, readOptions(call.args).operands.slice(0, 1), call.args),
  'gh glab': (call) => refuseRemoteDelete(call, flagValues(call.args, '-X --method'), []),
  kill: (call) => {
    // Process 1 is the machine's first, and -1 is every process.
    const target = call.args.at(-1);
    if (!/^-[l0]$/.test(call.args[0] ?? '') && (target === '1' || (target === '-1' && call.args.length > 1)))
      refuseCall('system', call);
  },
  'pkill killall': (call) => {
    const options = readOptions(call.args, '-P --parent -s --signal');
    if (!options.has('-P --parent -0') && options.operands.some((name) => AGENT_PROCESS.test(name) || isHostName(name)))
      refuseCall('kills-agent', call);
  },
  crontab: (call) => {
    // Installing a table replaces the old one.
    if (readOptions(call.args, '-u').operands.length > 0) refuseCall('system', call);
  },
};
