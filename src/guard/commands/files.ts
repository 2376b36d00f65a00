import path from 'node:path';
import { expandBraces } from '../../shell/braces.ts';
import { UNKNOWN } from '../../shell/marks.ts';
import { flagValues, readOptions } from '../../shell/options.ts';
import { type Call, type Handler, type Handlers, refuseCall } from '../interpret/call.ts';
import { noteWritten } from '../interpret/redirect.ts';
import { resolveIn } from '../interpret/scope.ts';
import type { Effect } from '../paths/effect.ts';
import { judgePath, judgePaths } from '../paths/judge.ts';
import { placeOfTarget } from '../paths/places.ts';
import { refuse } from '../verdict.ts';
import { SYSTEM_FOLDER } from '../vocabulary/names.ts';

/** A program that has one effect on each of its operands. */
function onOperands(effect: Effect, valued = ''): Handler {
  return ({ args, scope }) => {
    const options = readOptions(args, valued);
    if (!options.has('--help --dry-run')) judgePaths(scope, effect, options.operands);
    return '';
  };
}

/** These expand their own patterns, and read `!pattern` as an exception. */
function deleteGlobs({ args, scope }: Call): void {
  const options = readOptions(args, '--cwd');
  if (options.has('--dry-run')) return;
  const patterns = options.operands.filter((operand) => !operand.startsWith('!'));
  judgePaths(scope, 'delete', patterns.flatMap(expandBraces));
}

function usesSlashFlags({ args }: Call): boolean {
  return args.some((arg) => /^\/[sqf]$/i.test(arg));
}

function deleteOnWindows({ args, scope }: Call): void {
  for (const arg of args)
    if (!/^(?:\/\w$|-)/.test(arg)) judgePath(scope, 'delete', arg.replace(/^\w:/, '').replaceAll('\\', '/'));
}

function tee({ args, scope, stdin }: Call): string | undefined {
  const options = readOptions(args);
  for (const file of options.operands) {
    judgePath(scope, options.has('-a --append') ? 'append' : 'overwrite', file);
    noteWritten(scope, file, stdin, options.has('-a --append'));
  }
  return stdin;
}

function changePermissions({ program, args, scope }: Call): void {
  const isRecursive = args.some((arg) => /^-[a-z]*R|^--recursive$/.test(arg));
  const [mode = '', ...targets] = args.filter((arg) => !/^-[Rfvhc]+$|^--/.test(arg));
  const locksOut = program === 'chmod' && /^(?:0+|[augo]*(?:-rwx?|-r|=))$/.test(mode);
  for (const target of targets) {
    judgePath(scope, locksOut ? 'blank' : 'append', target);
    if (scope.machine.kind === 'container' || target.startsWith(UNKNOWN) || target === '') continue;
    const file = resolveIn(scope, target);
    const isForeign = /^(?:outside|holds-project)$/.test(placeOfTarget(scope, target));
    const isWide = isRecursive || file === path.dirname(file) || SYSTEM_FOLDER.test(file);
    if (isForeign && isWide) refuse('permissions', target, scope.origin);
  }
}

/** Only an image file may be formatted. */
function format(call: Call): void {
  const { operands, has } = readOptions(call.args, '-t -L -b -n -O -E -U -i -m -d -N');
  const [target = ''] = operands;
  if (has('--help -V --version')) return;
  if (target === '' || target.startsWith(UNKNOWN)) refuseCall('disk', call);
  judgePath(call.scope, 'overwrite', target);
}

export const FILE_TOOLS: Handlers = {
  'rm grm unlink srm wipe trash trash-put': onOperands('delete'),
  shred: onOperands('delete', '-n -s --iterations --size'),
  'rimraf del-cli premove trash-cli': deleteGlobs,
  del: (call) => (usesSlashFlags(call) ? deleteOnWindows(call) : deleteGlobs(call)),
  'rd erase Remove-Item': deleteOnWindows,
  truncate: onOperands('blank', '-s -r --size --reference'),
  'mkdir mkdirp touch': onOperands('append', '-m -d -t -r'),
  rmdir: (call) => (usesSlashFlags(call) ? deleteOnWindows(call) : onOperands('append')(call)),
  'mkfs newfs mke2fs mkswap mkdosfs mkntfs': format,
  'tee sponge': tee,
  dd: ({ args, scope }) => {
    for (const arg of args) if (arg.startsWith('of=')) judgePath(scope, 'overwrite', arg.slice(3));
  },
  openssl: ({ args, scope }) => judgePaths(scope, 'overwrite', flagValues(args, '-out')),
  fallocate: onOperands('overwrite', '-l -o'),
  'rename prename': ({ args, scope }) => judgePaths(scope, 'rename', readOptions(args).operands.slice(1)),
  gio: ({ args: [action = '', ...files], start }) =>
    /^(?:trash|remove)$/.test(action) ? start(['rm', ...files]) : undefined,
  sort: ({ args, scope, stdin }) => {
    judgePaths(scope, 'overwrite', readOptions(args, '-o --output -k -t').values('-o --output'));
    return stdin;
  },
  cmake: ({ args: [mode, action = '', ...files], start }) =>
    mode === '-E' && /^(?:rm|remove)/.test(action) ? start(['rm', ...files]) : undefined,
  'chmod chown chgrp chattr': changePermissions,
};
