import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { FROM_GIT } from '../../shell/marks.ts';
import { readOptions } from '../../shell/options.ts';
import { matchesWildcard } from '../../shell/wildcard.ts';
import { linkStatOf, statOf } from '../../system/lenient-files.ts';
import type { Call, Handlers } from '../interpret/call.ts';
import { isLocal, resolveIn, type Scope } from '../interpret/scope.ts';
import { judgePath, judgePaths, refuseLosses } from '../paths/judge.ts';
import { NOT_IN_GIT } from '../paths/losses.ts';
import { segmentsOf } from '../paths/places.ts';
import { refuseRestoring } from '../paths/uncommitted.ts';
import { isNamedLikeSource } from '../vocabulary/names.ts';

const LISTERS = { tar: ['tar', '-tf'], zip: ['unzip', '-Z1'] } as const;
const LISTING_TIMEOUT_MS = 3000;
const MAX_LISTING_BYTES = 4 << 20;

/** The files in an archive. Undefined when it is not on this disk yet, or cannot be listed quickly. */
function archiveMembers(scope: Scope, format: keyof typeof LISTERS, archive: string): string[] | undefined {
  const file = resolveIn(scope, archive);
  if (!isLocal(scope) || !statOf(file)?.isFile()) return undefined;
  const [program, flag] = LISTERS[format];
  const { status, stdout } = spawnSync(program, [flag, file], {
    // TAR_OPTIONS and UNZIP could turn a listing into something else.
    env: { PATH: scope.inspection.context.env.PATH, LC_ALL: 'C.UTF-8' },
    encoding: 'utf8',
    timeout: LISTING_TIMEOUT_MS,
    maxBuffer: MAX_LISTING_BYTES,
  });
  return status === 0 ? stdout.split('\n').filter((name) => name !== '' && !name.endsWith('/')) : undefined;
}

/** Unpacking into `/` or a top-level source folder counts as overwriting, whatever the archive holds. */
function judgeUnpacking(scope: Scope, folders: string[]): void {
  for (const folder of folders) {
    const segments = segmentsOf(path.normalize(folder));
    const coversWork = segments.length === 0 || (segments.length === 1 && isNamedLikeSource(segments));
    judgePath(scope, coversWork ? 'edit' : 'append', folder);
  }
}

/** An archive that cannot be listed may replace anything in a folder that was chosen for it. */
function refuseReplacing(scope: Scope, folder: string, members: string[] | undefined): void {
  if (!members && resolveIn(scope, folder) !== scope.cwd) refuseLosses(scope, folder, NOT_IN_GIT);
  for (const member of members ?? []) {
    const file = resolveIn(scope, path.join(folder, member));
    if (linkStatOf(file)) refuseLosses(scope, file, NOT_IN_GIT);
  }
}

/** Operands after the archive pick members, by name, folder or pattern. */
function chosen(members: string[] | undefined, wanted: string[]): string[] | undefined {
  const picks = (name: string, member: string): boolean =>
    matchesWildcard(name, member) || member.startsWith(path.join(name, '/'));
  return members?.filter((member) => wanted.length === 0 || wanted.some((name) => picks(name, member)));
}

function unzip({ args, scope }: Call): void {
  const options = readOptions(args, '-d -P -x');
  const [file = '', ...wanted] = options.operands;
  const folders = options.values('-d');
  judgeUnpacking(scope, folders);
  // Without -o it asks before it replaces a file.
  if (!options.has('-o') || options.has('-l -t -p -c -n')) return;
  const members = chosen(archiveMembers(scope, 'zip', file), wanted);
  refuseReplacing(scope, folders[0] ?? '.', options.has('-j') ? members?.map((name) => path.basename(name)) : members);
}

function zip({ args, scope }: Call): void {
  const { has, operands } = readOptions(args, '-x');
  if (has('-m --move')) judgePaths(scope, 'delete', operands.slice(1));
}

function tar({ args, scope, stdin }: Call): void {
  const dashed = /^[a-zA-Z]+$/.test(args[0] ?? '') ? [`-${args[0]}`, ...args.slice(1)] : args;
  const options = readOptions(dashed, '-f --file -C --directory --exclude -T --strip-components');
  if (options.has('--remove-files')) judgePaths(scope, 'delete', options.operands);
  if (options.has('-c --create')) judgePath(scope, 'overwrite', options.values('-f --file')[0] ?? '');
  if (!options.has('-x --extract')) return;
  const folders = options.values('-C --directory');
  judgeUnpacking(scope, folders);
  if (stdin === FROM_GIT) refuseRestoring(scope, folders[0] ?? '.');
  if (options.has('-k --keep-old-files --skip-old-files -O --to-stdout')) return;
  const stripped = Number(options.values('--strip-components')[0] ?? 0);
  const members = chosen(archiveMembers(scope, 'tar', options.values('-f --file')[0] ?? '-'), options.operands);
  const placed = members?.map((name) => name.split('/').slice(stripped).join('/')).filter(Boolean);
  refuseReplacing(scope, folders[0] ?? '.', placed);
}

/** These replace a file with its compressed form. */
function compress({ args, scope }: Call): void {
  const options = readOptions(args, '-S -T');
  if (options.has('-c -k -d -l -t --stdout --keep --decompress --list --test')) return;
  judgePaths(scope, 'rename', options.operands);
}

export const ARCHIVERS: Handlers = {
  'tar gtar bsdtar': tar,
  zip,
  unzip,
  'gzip bzip2 xz': compress,
  '7z 7za': ({ args, start }) => (args.includes('-sdel') ? start(['rm', ...readOptions(args).operands.slice(2)]) : ''),
};
