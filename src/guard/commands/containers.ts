import path from 'node:path';
import { UNKNOWN } from '../../shell/marks.ts';
import { flagValues, readOptions } from '../../shell/options.ts';
import { type Call, type Handlers, type Output, refuseCall } from '../interpret/call.ts';
import { inputText } from '../interpret/redirect.ts';
import { onRemote, resolveIn, type Scope } from '../interpret/scope.ts';
import { assignFromText } from '../interpret/variables.ts';
import { refuseTypedInput } from './shells.ts';

const DOCKER_VALUES = '-H --host -c --context -f --file -p --project-name --env-file --profile --project-directory';
const RUN_VALUES =
  '-v --volume -w --workdir -e --env --env-file -u --user -p --publish --name --network --net --entrypoint --mount --platform -l --label -m --memory --cpus -h --hostname --add-host --cap-add --device --gpus --link --pull --restart --security-opt --shm-size --tmpfs --ulimit --volumes-from --index';
const SSH_VALUES = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w';

/** What `docker ps` prints when nothing narrows it. */
const ALL_CONTAINERS = `${UNKNOWN}all`;

/** `--mount source=a,target=b` in the short form `a:b`. */
function asVolume(mount: string): string {
  const fields = mount.split(',');
  const field = (names: RegExp): string => fields.find((each) => names.test(each))?.split('=')[1] ?? '';
  return `${field(/^(?:source|src)=/)}:${field(/^(?:target|dst|destination)=/)}`;
}

function mountsOf(volumes: string[], scope: Scope): { host: string; inside: string }[] {
  return volumes.flatMap((volume) => {
    const [host = '', inside, mode] = volume.split(':');
    if (!inside || mode === 'ro') return [];
    const folder = /^[./]/.test(host) ? resolveIn(scope, host) : `/var/lib/docker/volumes/${host}`;
    return { host: folder, inside: path.resolve('/', inside) };
  });
}

function runInContainer(call: Call, args: string[], isFresh: boolean): Output {
  const options = readOptions(args, RUN_VALUES, true);
  const mounts = mountsOf([...options.values('-v --volume'), ...options.values('--mount').map(asVolume)], call.scope);
  const scope = onRemote(call.scope);
  if (isFresh) scope.machine = { kind: 'container', mounts };
  scope.cwd = options.values('-w --workdir')[0] ?? scope.cwd;
  for (const setting of options.values('-e --env')) assignFromText(scope, setting);
  return call.start([...options.values('--entrypoint'), ...options.operands.slice(1)], scope);
}

function docker(call: Call): Output {
  const leading = (args: string[]): string[] => readOptions(args, DOCKER_VALUES, true).operands;
  const words = leading(call.args);
  const isCompose = words[0] === 'compose' || call.program.endsWith('compose');
  const [action = '', ...args] = /^(?:compose|container)$/.test(words[0] ?? '') ? leading(words.slice(1)) : words;
  if (action === 'run' || action === 'exec') return runInContainer(call, args, action === 'run' && !isCompose);
  const removesUnnamed = /^(?:rmi?|kill)$/.test(action) && call.scope.origin === null && args.includes(ALL_CONTAINERS);
  if (removesUnnamed) refuseCall('volume', call);
  const listsAll = /^(?:ps|ls|images)$/.test(action) && !readOptions(args).has('-f --filter') && !isCompose;
  return listsAll ? ALL_CONTAINERS : undefined;
}

function ssh(call: Call): Output {
  const afterHost = readOptions(call.args, SSH_VALUES, true).operands.slice(1);
  const line = readOptions(afterHost, SSH_VALUES, true).operands.join(' ');
  if (line === '' && !call.args.some((arg) => /^-\w*[NTVGO]/.test(arg))) refuseTypedInput(call);
  return call.shell(line || (inputText(call.stdin, call.scope) ?? ''), onRemote(call.scope));
}

/** `kubectl exec POD -- COMMAND` and its like. */
function runAfterDashes({ args, scope, start }: Call): Output {
  const at = args.indexOf('--');
  return at < 0 ? undefined : start(args.slice(at + 1), onRemote(scope));
}

/** A tool that runs the value of one of `flags` on other machines. */
function runFlagRemotely(flags: string): (call: Call) => void {
  return ({ args, scope, shell }) => {
    const remote = onRemote(scope);
    remote.origin ??= 'a remote command';
    for (const line of flagValues(args, flags)) shell(line, remote);
  };
}

export const CONTAINERS: Handlers = {
  'gcloud vagrant': runFlagRemotely('-c --command'),
  ansible: runFlagRemotely('-a --args'),
  'fly flyctl': runFlagRemotely('-C --command'),
  'docker podman nerdctl docker-compose podman-compose': docker,
  ssh,
  lftp: runFlagRemotely('-c -e'),
  sftp: ({ stdin, scope, shell }) => shell(inputText(stdin, scope) ?? '', onRemote(scope)),
  sshpass: ({ args, start }) => start(readOptions(args, '-p -f', true).operands),
  'kubectl oc lxc incus multipass': runAfterDashes,
  heroku: ({ args, scope, shell }) => {
    const [action, ...words] = readOptions(args, '-a --app').operands;
    if (action === 'run') shell(words.join(' '), onRemote(scope));
  },
};
