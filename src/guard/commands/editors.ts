import { judgePath } from '../paths/judge.ts';
import { realPath } from '../paths/places.ts';
import { isRunFile } from '../paths/protected.ts';
import type { Call, Handlers } from '../shell/call.ts';
import { readOptions } from '../shell/options.ts';
import { resolveIn } from '../shell/scope.ts';
import { sameButForTicks } from '../ticks.ts';
import { inspectCode } from './inline-code.ts';

const MAX_TICK_SCRIPT_CHARS = 2000;

/** Whether a sed command is `s/…[ ]…/…[x]…/`, with or without an address, and changes nothing but the box. */
function onlyTicks(command: string): boolean {
  const substitution = command.trim().replace(/^(?:(?:\d+|\$|\/(?:[^/\\]|\\.)*\/),?){0,2} ?/, '');
  const delimiter = substitution[1];
  if (!substitution.startsWith('s') || !delimiter) return false;
  const parts = substitution.replaceAll(`\\${delimiter}`, '\0').split(delimiter);
  const [, from = '', to = '', flags = ''] = parts;
  if (parts.length !== 4 || !/^[g\d]*$/.test(flags)) return false;
  let group = 0;
  const withReferences = from.replace(/\\?\([^()]*\)/g, (text) =>
    to.includes(`\\${group + 1}`) ? `\\${++group}` : text,
  );
  const plain = (text: string): string => text.replace(/^\^|\$$|\\(?!\d)/g, '');
  return /\[ ?\]|\[x\]/i.test(plain(from)) && sameButForTicks(plain(withReferences), plain(to));
}

/** Judges a program that rewrites `files` with the sed-like `scripts`. */
export function editInPlace({ scope }: Call, scripts: string[], files: string[]): void {
  const ticks = (script: string): boolean =>
    script.length <= MAX_TICK_SCRIPT_CHARS &&
    (onlyTicks(script) || script.split(/[;\n]/).filter(Boolean).every(onlyTicks));
  for (const file of files) {
    const isTick = isRunFile(scope, realPath(resolveIn(scope, file))) && scripts.length > 0 && scripts.every(ticks);
    if (!isTick) judgePath(scope, 'overwrite', file);
  }
}

function sed(call: Call): void {
  const inPlace = /^-[nErsuz]*[iI]|^--in-place/;
  if (!call.args.some((arg) => inPlace.test(arg))) return;
  // BSD sed takes the backup suffix as a word of its own, usually an empty one.
  const rest = call.args.filter((arg) => arg !== '' && !inPlace.test(arg));
  const options = readOptions(rest, '-e --expression -f --file');
  const hasScript = options.has('-e --expression -f --file');
  const scripts = hasScript ? options.values('-e --expression -f --file') : options.operands.slice(0, 1);
  editInPlace(call, scripts, options.operands.slice(hasScript ? 0 : 1));
}

function awk(call: Call): void {
  const options = readOptions(call.args, '-i -v -F -f');
  const [script = '', ...files] = options.operands;
  if (options.values('-i').includes('inplace')) editInPlace(call, [], files);
  else if (script.includes('system')) inspectCode(call, script);
}

export const EDITORS: Handlers = {
  'sed gsed': sed,
  'awk gawk': awk,
  yq: (call) => {
    const options = readOptions(call.args);
    if (options.has('-i --inplace --in-place')) editInPlace(call, [], options.operands.slice(-1));
  },
  'ed ex vi vim nvim nano': (call) => editInPlace(call, [], readOptions(call.args, '-c -u').operands.slice(-1)),
};
