import { UNKNOWN } from '../../shell/marks.ts';
import { readOptions } from '../../shell/options.ts';
import type { Call, Handlers, Output } from '../interpret/call.ts';
import { inputText } from '../interpret/redirect.ts';

function inputItems({ stdin, scope }: Call, byLine: boolean): string[] {
  return (inputText(stdin, scope) ?? UNKNOWN).split(byLine ? '\n' : /\s+/).filter(Boolean);
}

function startForEach(call: Call, command: string[], items: string[], slot: string | undefined): void {
  if (!slot) call.start([...command, ...items]);
  else for (const item of new Set(items)) call.start(command.map((word) => word.replaceAll(slot, () => item)));
}

function xargs(call: Call): Output {
  const options = readOptions(call.args, '-I -J -n -P -L -d -E -s -a --max-args --max-procs --arg-file', true);
  if (options.operands.length === 0) return call.stdin;
  const slot = options.values('-I -J --replace')[0] ?? (options.has('-i --replace') ? '{}' : undefined);
  startForEach(call, options.operands, inputItems(call, slot !== undefined), slot);
  return undefined;
}

function parallel(call: Call): void {
  const { operands } = readOptions(call.args, '-j -n -N --jobs --halt', true);
  const at = operands.indexOf(':::');
  const template = (at < 0 ? operands : operands.slice(0, at)).join(' ');
  for (const item of new Set(at < 0 ? inputItems(call, true) : operands.slice(at + 1))) {
    call.shell(template.includes('{}') ? template.replaceAll('{}', () => item) : `${template} ${item}`);
  }
}

export const REPEATERS: Handlers = { xargs, parallel };
