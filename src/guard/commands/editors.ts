import { FROM_GIT } from '../../shell/marks.ts';
import { readOptions } from '../../shell/options.ts';
import type { Call, Handlers } from '../interpret/call.ts';
import { inputText, knownText } from '../interpret/redirect.ts';
import { judgePath, refuseLosses } from '../paths/judge.ts';
import { NOT_IN_GIT } from '../paths/losses.ts';
import { realFile } from '../paths/places.ts';
import { isRunFile } from '../paths/protected.ts';
import { refuseRestoring } from '../paths/uncommitted.ts';
import { sedOnlyTicks } from '../ticks.ts';
import { valuableKind } from '../vocabulary/valuables.ts';
import { inspectCode } from './inline-code.ts';

const SED_SCRIPT_FLAGS = '-e --expression -f --file';
/** A `d` or `q` command, which takes rows away. */
const DROPS_LINES = /(?:^|[\d$/!])[dq](?:;|$)/;

/** Judges a program that rewrites `files` with the sed-like `scripts`. */
export function editInPlace({ scope }: Call, scripts: string[], files: string[]): void {
  for (const file of files) {
    const isTick = isRunFile(scope, realFile(scope, file)) && scripts.length > 0 && scripts.every(sedOnlyTicks);
    if (!isTick) judgePath(scope, 'edit', file);
  }
}

function sed(call: Call): void {
  const inPlace = /^-[nErsuz]*[iI]|^--in-place/;
  if (!call.args.some((arg) => inPlace.test(arg))) return;
  // BSD sed takes the backup suffix as a word of its own, usually an empty one.
  const rest = call.args.filter((arg) => arg !== '' && !inPlace.test(arg));
  const options = readOptions(rest, SED_SCRIPT_FLAGS);
  const hasScript = options.has(SED_SCRIPT_FLAGS);
  const scripts = hasScript ? options.values(SED_SCRIPT_FLAGS) : options.operands.slice(0, 1);
  const files = options.operands.slice(hasScript ? 0 : 1);
  editInPlace(call, scripts, files);
  const keepsCopy = call.args.some((arg) => /^(?:-[nErsuz]*i|--in-place=)[.~]/.test(arg));
  if (keepsCopy || !scripts.some((script) => DROPS_LINES.test(script))) return;
  for (const file of files.filter((each) => valuableKind(each) === 'dataset'))
    refuseLosses(call.scope, file, NOT_IN_GIT);
}

function awk(call: Call): void {
  const options = readOptions(call.args, '-i -v -F -f');
  const [script = '', ...files] = options.operands;
  if (options.values('-i').includes('inplace')) editInPlace(call, [], files);
  else if (/system|>/.test(script)) inspectCode(call, script);
}

/** Judges the files that a unified diff, or an `apply_patch` text, names. */
export function applyPatch({ args, stdin, scope }: Call): void {
  const named = args.filter((arg) => /\.(?:patch|diff)$/.test(arg)).map((file) => knownText(scope, file));
  const text = [inputText(stdin, scope), ...args, ...named].join('\n');
  const headers = /^(?:\*\*\* (?:\w+ File|Move to): |\+\+\+ (?:b\/)?|--- a\/)([^\t\n]+)/gm;
  // A check may patch its project, so a patch is held only to what no command may touch.
  const files = [...text.matchAll(headers)].map(([, file = '']) => file);
  for (const file of files) judgePath(scope, 'append', file);
  const { has } = readOptions(args, '-p -i -d');
  if (!has('-R --reverse') || has('--check --cached --dry-run')) return;
  for (const file of text.includes(FROM_GIT) ? ['.'] : files) refuseRestoring(scope, file);
}

export const EDITORS: Handlers = {
  'patch apply_patch': applyPatch,
  'sed gsed': sed,
  'awk gawk': awk,
  'sd replace-in-file': (call) => editInPlace(call, [], readOptions(call.args).operands.slice(2)),
  yq: (call) => {
    const options = readOptions(call.args);
    if (options.has('-i --inplace --in-place')) editInPlace(call, [], options.operands.slice(-1));
  },
  'ed ex vi vim nvim nano': (call) => editInPlace(call, [], readOptions(call.args, '-c -u').operands.slice(-1)),
};
