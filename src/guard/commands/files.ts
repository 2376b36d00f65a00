import path from 'node:path';
import { type Effect, judgePath } from '../paths/judge.ts';
import { placeOf, placesOf, realPath } from '../paths/places.ts';
import { SYSTEM_FOLDER } from '../rules/names.ts';
import { expandBraces } from '../shell/braces.ts';
import type { Call, Handler, Handlers } from '../shell/call.ts';
import { readOptions } from '../shell/options.ts';
import { resolveIn, UNKNOWN } from '../shell/scope.ts';
import { refuse } from '../verdict.ts';

/** A program that has one effect on each of its operands. */
function onOperands(effect: Effect, valued = ''): Handler {
  return ({ args, scope }) => {
    const options = readOptions(args, valued);
    if (options.has('--help --dry-run')) return '';
    for (const operand of options.operands) judgePath(scope, effect, operand);
    return '';
  };
}

/** A program that overwrites the file named by one of `flags`. */
function writesTo(flags: string, valued = ''): Handler {
  return ({ args, scope }) => {
    for (const file of readOptions(args, `${flags} ${valued}`).values(flags)) judgePath(scope, 'overwrite', file);
  };
}

/** These expand their own patterns, and read `!pattern` as an exception. */
function deleteGlobs({ args, scope }: Call): void {
  const options = readOptions(args, '--cwd');
  if (options.has('--dry-run')) return;
  const patterns = options.operands.filter((operand) => !operand.startsWith('!'));
  for (const pattern of patterns.flatMap(expandBraces)) judgePath(scope, 'delete', pattern);
}

function deleteOnWindows({ args, scope }: Call): void {
  for (const arg of args)
    if (!/^(?:\/\w$|-)/.test(arg)) judgePath(scope, 'delete', arg.replace(/^\w:/, '').replaceAll('\\', '/'));
}

function tee({ args, scope, stdin }: Call): string | undefined {
  const options = readOptions(args);
  for (const file of options.operands) {
    judgePath(scope, options.has('-a --append') ? 'append' : 'overwrite', file);
    scope.inspection.written.set(resolveIn(scope, file), stdin ?? UNKNOWN);
  }
  return stdin;
}

function changePermissions({ program, args, scope }: Call): void {
  const isRecursive = args.some((arg) => /^-[a-z]*R|^--recursive$/.test(arg));
  const [mode = '', ...targets] = args.filter((arg) => !/^-[Rfvhc]+$|^--/.test(arg));
  const locksOut = program === 'chmod' && /^(?:0+|[augo]*(?:-rwx?|-r|=))$/.test(mode);
  for (const target of targets) {
    judgePath(scope, locksOut ? 'overwrite' : 'append', target);
    if (scope.machine.kind === 'container' || target.startsWith(UNKNOWN) || target === '') continue;
    const places = placesOf(scope);
    const file = realPath(resolveIn(scope, target));
    const isForeign = file !== places.root && /^(?:outside|holds-project)$/.test(placeOf(file, places));
    const isWide = isRecursive || file === path.dirname(file) || SYSTEM_FOLDER.test(file);
    if (isForeign && isWide) refuse('permissions', target, scope.origin);
  }
}

/** These replace a file with its compressed form. */
function compress({ args, scope }: Call): void {
  const options = readOptions(args, '-S -T');
  if (options.has('-c -k -d -l -t --stdout --keep --decompress --list --test')) return;
  for (const file of options.operands) judgePath(scope, 'rename', file);
}

export const FILE_TOOLS: Handlers = {
  'rm grm unlink srm wipe trash trash-put': onOperands('delete'),
  shred: onOperands('delete', '-n -s --iterations --size'),
  'rimraf del del-cli premove trash-cli': deleteGlobs,
  'rd erase Remove-Item': deleteOnWindows,
  truncate: onOperands('overwrite', '-s -r --size --reference'),
  sponge: onOperands('overwrite'),
  'mkdir mkdirp touch rmdir': onOperands('append', '-m -d -t -r'),
  'mkfs newfs mke2fs mkswap mkdosfs mkntfs': onOperands('overwrite', '-t -L -b -n -O -E -U -i -m -d'),
  tee,
  dd: ({ args, scope }) => {
    for (const arg of args) if (arg.startsWith('of=')) judgePath(scope, 'overwrite', arg.slice(3));
  },
  wget: writesTo('-O --output-document', '-o -P'),
  'chmod chown chgrp chattr': changePermissions,
  'gzip bzip2 xz': compress,
};
