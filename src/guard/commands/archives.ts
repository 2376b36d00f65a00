import path from 'node:path';
import { judgePath } from '../paths/judge.ts';
import { refuseRestoring } from '../paths/others-changes.ts';
import { segmentsOf } from '../paths/places.ts';
import { isNamedLikeSource } from '../rules/names.ts';
import type { Call, Handlers } from '../shell/call.ts';
import { FROM_GIT } from '../shell/marks.ts';
import { readOptions } from '../shell/options.ts';
import type { Scope } from '../shell/scope.ts';

/** An archive is not read, so only unpacking it into `/` or a top-level source folder counts as overwriting. */
function judgeUnpacking(scope: Scope, folders: string[]): void {
  for (const folder of folders) {
    const segments = segmentsOf(path.normalize(folder));
    const coversWork = segments.length === 0 || (segments.length === 1 && isNamedLikeSource(segments));
    judgePath(scope, coversWork ? 'edit' : 'append', folder);
  }
}

function archive({ program, args, scope, stdin }: Call): void {
  const isTar = program !== 'zip';
  const dashed = isTar && /^[a-zA-Z]+$/.test(args[0] ?? '') ? [`-${args[0]}`, ...args.slice(1)] : args;
  const options = readOptions(dashed, isTar ? '-f --file -C --directory --exclude -T' : '-x');
  if (options.has(isTar ? '--remove-files' : '-m --move')) {
    for (const file of options.operands.slice(isTar ? 0 : 1)) judgePath(scope, 'delete', file);
  }
  if (isTar && options.has('-c --create')) judgePath(scope, 'overwrite', options.values('-f --file')[0] ?? '');
  if (!isTar || !options.has('-x --extract')) return;
  const folders = options.values('-C --directory');
  judgeUnpacking(scope, folders);
  if (stdin === FROM_GIT) refuseRestoring(scope, folders[0] ?? '.');
}

/** These replace a file with its compressed form. */
function compress({ args, scope }: Call): void {
  const options = readOptions(args, '-S -T');
  if (options.has('-c -k -d -l -t --stdout --keep --decompress --list --test')) return;
  for (const file of options.operands) judgePath(scope, 'rename', file);
}

export const ARCHIVERS: Handlers = {
  'tar gtar bsdtar zip': archive,
  unzip: ({ args, scope }) => judgeUnpacking(scope, readOptions(args, '-d').values('-d')),
  'gzip bzip2 xz': compress,
  '7z 7za': ({ args, start }) => (args.includes('-sdel') ? start(['rm', ...readOptions(args).operands.slice(2)]) : ''),
};
