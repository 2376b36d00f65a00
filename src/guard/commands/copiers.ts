import path from 'node:path';
import { type Options, readOptions } from '../../shell/options.ts';
import { hasWildcard, matchesGlob } from '../../shell/wildcard.ts';
import { entriesOf, statOf } from '../../system/lenient-files.ts';
import { type Call, type Handlers, refuseCall } from '../interpret/call.ts';
import { noteWritten } from '../interpret/redirect.ts';
import { onRemote, resolveIn, type Scope } from '../interpret/scope.ts';
import { judgeMove, judgePath } from '../paths/judge.ts';
import { placeOfTarget, segmentsOf } from '../paths/places.ts';
import { isNamedLikeSource, looksGenerated } from '../vocabulary/names.ts';

const MAX_COMPARED_ENTRIES = 200;
const TRANSFER_VALUES = '-t --target-directory -S -m -o -g';
const REMOTE_PATH = /^[^/]{2,}:/;
/** A blocked stop tells the agent to put an original back from such a copy. */
const SNAPSHOT_COPY = /realcheck[\\/](?:.+[\\/])?snapshots[\\/][^\\/]+[\\/][\da-f]{40,64}$/;

function isFolder(scope: Scope, target: string): boolean {
  return target.endsWith('/') || Boolean(statOf(resolveIn(scope, target))?.isDirectory());
}

/** Files that are not there yet cannot be compared, so a check that pours them over source counts as overwriting it. */
function judgeUnseenCopy(scope: Scope, source: string, folder: string): void {
  const { as, root } = scope.inspection.context;
  const isWholeTree = !looksGenerated(segmentsOf(source)) && !/\*\.\w+$/.test(source);
  const coversSource =
    resolveIn(scope, folder) === root ? isWholeTree : isNamedLikeSource(segmentsOf(path.normalize(folder)));
  judgePath(scope, as === 'check' && scope.origin === null && coversSource ? 'edit' : 'append', folder);
}

function judgeFileCopy(scope: Scope, source: string, destination: string): void {
  const { context, written } = scope.inspection;
  const text = written.get(resolveIn(scope, source));
  // Text that the command has just written is an edit by way of a temp file. Any other file takes the old one's place.
  const replaces = context.as === 'agent' && text === undefined && statOf(resolveIn(scope, destination));
  if (replaces && SNAPSHOT_COPY.test(resolveIn(scope, source))) judgePath(scope, 'edit', destination);
  else judgePath(scope, source === '/dev/null' || replaces ? 'blank' : 'overwrite', destination);
  if (text !== undefined) noteWritten(scope, destination, text);
}

/** Copying into a folder harms only the files that are on both sides. */
function judgeCopy(scope: Scope, source: string, destination: string): void {
  if (!isFolder(scope, destination)) judgeFileCopy(scope, source, destination);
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

/** `-n` means something else to other programs that `transfer` serves. */
function transferOptions(args: string[]): Options {
  const spelledOut = args.map((arg) => (/^-[a-zA-Z]{0,8}n[a-zA-Z]{0,8}$/.test(arg) ? '--no-clobber' : arg));
  return readOptions(spelledOut, TRANSFER_VALUES);
}

function move({ args, scope }: Call): void {
  const { sources, destination } = transfer(scope, transferOptions(args));
  const staysInProject = placeOfTarget(scope, destination) === 'project';
  for (const source of sources) {
    judgePath(scope, staysInProject ? 'rename' : 'delete', source);
    const isInto = isFolder(scope, destination) || sources.length > 1;
    judgeMove(scope, source, isInto ? path.join(destination, path.basename(source)) : destination);
  }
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

export const COPIERS: Handlers = {
  'cp gcp': ({ args, scope }) => void transfer(scope, transferOptions(args)),
  install: ({ args, scope }) => void (args.includes('-d') || transfer(scope, readOptions(args, TRANSFER_VALUES))),
  scp: ({ args, scope }) => {
    const options = readOptions(args, '-P -i -o -F -J');
    const destination = options.operands.at(-1) ?? '';
    if (!REMOTE_PATH.test(destination)) transfer(scope, options);
    else judgePath(onRemote(scope), 'overwrite', destination.replace(REMOTE_PATH, ''));
  },
  'mv gmv': move,
  ln: link,
  rsync,
};
