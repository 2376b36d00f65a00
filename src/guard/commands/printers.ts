import path from 'node:path';
import { FILE_TEXT, INLINE_FILE, SCRATCH, UNKNOWN } from '../../shell/marks.ts';
import { readOptions } from '../../shell/options.ts';
import type { Call, Handlers, Output } from '../interpret/call.ts';
import { resolveIn, spendOnText } from '../interpret/scope.ts';
import { noteCreated } from '../paths/judge.ts';

// Harmless in themselves. What they print matters when it becomes a path, a script or SQL.

function unescaped(text: string): string {
  return text
    .replace(/\\x([\da-f]{2})|\\(1[0-7]{2})/gi, (_, hex, octal) =>
      String.fromCharCode(Number.parseInt(hex ?? octal, hex ? 16 : 8)),
    )
    .replace(/\\[n0]/g, '\n')
    .replaceAll('\\t', ' ');
}

function echo({ args }: Call): string {
  const hasFlags = /^-[neE]+$/.test(args[0] ?? '');
  return `${unescaped(args.slice(hasFlags ? 1 : 0).join(' '))}\n`;
}

function printf({ args, scope }: Call): string {
  const { operands, values } = readOptions(args, '-v', true);
  const [format = '', ...rest] = operands;
  let text = '';
  let used = 0;
  do {
    spendOnText(scope, format);
    text += unescaped(format).replace(/%[-\d.]{0,8}[a-z]/g, () => rest[used++] ?? '');
  } while (used > 0 && used < rest.length);
  for (const name of values('-v')) scope.variables[name] = [text];
  return text;
}

function cat({ args, stdin }: Call): Output {
  const [file, ...others] = readOptions(args).operands;
  if (file === undefined || file === '-') return stdin;
  if (others.length > 0) return undefined;
  return file.startsWith(INLINE_FILE) ? file.slice(1) : FILE_TEXT + file;
}

function mktemp({ args, scope }: Call): string {
  const options = readOptions(args, '-p --suffix');
  const [template] = options.operands;
  if (!template || options.has('-t -p --tmpdir')) return `${SCRATCH}/${scope.inspection.work.toFixed()}`;
  noteCreated(scope, template);
  return template;
}

function ofPath(transform: (file: string, call: Call) => string): (call: Call) => string {
  return (call) => {
    const file = readOptions(call.args).operands[0] ?? UNKNOWN;
    return file === UNKNOWN ? UNKNOWN : transform(file, call);
  };
}

export const PRINTERS: Handlers = {
  echo,
  printf,
  cat,
  mktemp,
  pwd: ({ scope }) => scope.cwd,
  dirname: ofPath((file) => path.dirname(file)),
  basename: ofPath((file, { args }) => path.basename(file, args[1])),
  'realpath readlink': ofPath((file, { scope }) => resolveIn(scope, file)),
  which: ({ args }) => args.at(-1),
  'uniq head tail tac': ({ stdin }) => stdin,
  tr: ({ args, stdin }) => (args.every((arg) => /^(?:-d|\\\w+| )$/.test(arg)) ? stdin : undefined),
  rev: ({ stdin }) => stdin && [...stdin.trim()].reverse().join(''),
  base64: ({ args, stdin }) =>
    stdin && readOptions(args).has('-d -D --decode') ? Buffer.from(stdin, 'base64').toString() : undefined,
};
