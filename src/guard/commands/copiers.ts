import path from 'node:path';
import { entriesOf, statOf } from '../paths/contents.ts';
import { judgePath } from '../paths/judge.ts';
import { placeOfTarget, segmentsOf } from '../paths/places.ts';
import { isNamedLikeSource, looksGenerated } from '../rules/names.ts';
import { type Call, type Handlers, refuseCall } from '../shell/call.ts';
import { type Options, readOptions } from '../shell/options.ts';
import { resolveIn, type Scope } from '../shell/scope.ts';
import { hasWildcard, matchesGlob } from '../shell/wildcard.ts';

const MAX_COMPARED_ENTRIES = 200;
const REMOTE_PATH = /^[^/]{2,}:/;

function isFolder(scope: Scope, target: string): boolean {
  return target.endsWith('/') || Boolean(statOf(resolveIn(scope, target))?.isDirectory());
}

/** Files that are not there yet cannot be compared, so pouring them over the project's source counts as overwriting it. */
function judgeUnseenCopy(scope: Scope, source: string, folder: string): void {
  const isSuspect = scope.origin === null && scope.inspection.context.as === 'check';
  const isRoot = resolveIn(scope, folder) === scope.inspection.context.root;
  const coversSource = isRoot
    ? !looksGenerated(segmentsOf(source))
    : isNamedLikeSource(segmentsOf(path.normalize(folder)));
  judgePath(scope, isSuspect && coversSource && !/\*\.\w+$/.test(isRoot ? source : '') ? 'edit' : 'append', folder);
}

/** Copying into a folder harms only the files that are on both sides. */
function judgeCopy(scope: Scope, source: string, destination: string): void {
  if (!isFolder(scope, destination)) judgePath(scope, source === '/dev/null' ? 'edit' : 'overwrite', destination);
  else if (!statOf(resolveIn(scope, source))) judgeUnseenCopy(scope, source, destination);
  else {
    judgePath(scope, 'append', destination);
    const present = new Set(entriesOf(resolveIn(scope, destination)));
    const shared = entriesOf(resolveIn(scope, source)).filter((name) => present.has(name));
    for (const name of shared.slice(0, MAX_COMPARED_ENTRIES)) {
      judgeCopy(scope, path.join(source, name), path.join(destination, name));
    }
  }
}

function judgeCopyInto(scope: Scope, source: string, folder: string): void {
  const name = path.basename(source);
  const present = hasWildcard(name) ? entriesOf(resolveIn(scope, path.dirname(source))) : [name];
  if (present.length === 0) judgeUnseenCopy(scope, source, folder);
  for (const each of present.filter((entry) => matchesGlob([name], [entry])).slice(0, MAX_COMPARED_ENTRIES)) {
    judgeCopy(scope, path.join(path.dirname(source), each), path.join(folder, each));
  }
}

/** Judges the destination of cp, mv and their like, and returns both ends. */
function transfer(scope: Scope, options: Options): { sources: string[]; destination: string } {
  const [folder] = options.values('-t --target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, -1);
  const destination = folder ?? options.operands.at(-1) ?? '';
  const intoFolder = !options.has('-T') && (folder || sources.length > 1 || isFolder(scope, destination));
  for (const source of destination === '' ? [] : sources) {
    if (options.has('--no-clobber --backup')) judgePath(scope, 'append', destination);
    else if (intoFolder) judgeCopyInto(scope, source, destination);
    else judgeCopy(scope, source, destination);
  }
  return { sources, destination };
}

const TRANSFER_VALUES = '-t --target-directory -S -m -o -g';

function transferOptions(args: string[]): Options {
  const spelledOut = args.map((arg) => (/^-[a-zA-Z]*n[a-zA-Z]{0,8}$/.test(arg.slice(0, 10)) ? '--no-clobber' : arg));
  return readOptions(spelledOut, TRANSFER_VALUES);
}

function move({ args, scope }: Call): void {
  const { sources, destination } = transfer(scope, transferOptions(args));
  const staysInProject = placeOfTarget(scope, destination) === 'project';
  for (const source of sources) judgePath(scope, staysInProject ? 'rename' : 'delete', source);
}

function link({ args, scope }: Call): void {
  const options = readOptions(args, TRANSFER_VALUES);
  if (options.has('-f --force')) transfer(scope, options);
  else if (options.operands.length > 1) judgePath(scope, 'append', options.operands.at(-1) ?? '');
}

function rsync(call: Call): void {
  const { args, scope } = call;
  const options = readOptions(args, '-e -f --exclude --include --filter --exclude-from --files-from --rsh --chmod');
  const sources = options.operands.slice(0, -1);
  const destination = options.operands.at(-1) ?? '';
  if (options.has('-n --dry-run') || sources.length === 0) return;
  const deletes = args.some((arg) => arg.startsWith('--del'));
  const isRemote = REMOTE_PATH.test(destination);
  if (isRemote && deletes) refuseCall('infrastructure', call);
  for (const source of sources) {
    if (options.has('--remove-source-files')) judgePath(scope, 'delete', source);
    const mirror = source.endsWith('/') ? destination : path.join(destination, path.basename(source));
    if (deletes) judgePath(scope, 'delete', `${mirror}/`);
    else if (!isRemote) judgeCopy(scope, source, isFolder(scope, destination) ? mirror : destination);
  }
}

function archive({ program, args, scope }: Call): void {
  const isTar = program !== 'zip';
  const dashed = isTar && /^[a-zA-Z]+$/.test(args[0] ?? '') ? [`-${args[0]}`, ...args.slice(1)] : args;
  const options = readOptions(dashed, isTar ? '-f --file -C --directory --exclude -T' : '-x');
  if (options.has(isTar ? '--remove-files' : '-m --move')) {
    for (const file of options.operands.slice(isTar ? 0 : 1)) judgePath(scope, 'delete', file);
  }
  if (isTar && options.has('-c --create')) judgePath(scope, 'overwrite', options.values('-f --file')[0] ?? '');
  if (isTar && options.has('-x --extract')) judgeUnpacking(scope, options.values('-C --directory'));
}

function judgeUnpacking(scope: Scope, folders: string[]): void {
  for (const folder of folders) {
    const segments = segmentsOf(path.normalize(folder));
    const coversWork = segments.length === 0 || (segments.length === 1 && isNamedLikeSource(segments));
    judgePath(scope, coversWork ? 'edit' : 'append', folder);
  }
}

export const COPIERS: Handlers = {
  'cp gcp': ({ args, scope }) => void transfer(scope, transferOptions(args)),
  install: ({ args, scope }) => void (args.includes('-d') || transfer(scope, readOptions(args, TRANSFER_VALUES))),
  scp: ({ args, scope }) => {
    const options = readOptions(args, '-P -i -o -F -J');
    if (!REMOTE_PATH.test(options.operands.at(-1) ?? '')) transfer(scope, options);
  },
  'mv gmv': move,
  ln: link,
  rsync,
  unzip: ({ args, scope }) => judgeUnpacking(scope, readOptions(args, '-d').values('-d')),
  'tar gtar bsdtar zip': archive,
};
