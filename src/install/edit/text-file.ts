import { isUtf8 } from 'node:buffer';
import { UsageError } from '../../system/errors.ts';

const MAX_BYTES = 8 * 1024 * 1024;
const LINE_BREAK = /\r\n?|\n/g;
const BOM = '\uFEFF';

/** One of the user's files, with its BOM set aside. `name` is what messages call it. */
export interface TextFile {
  name: string;
  bom: '' | typeof BOM;
  text: string;
}

export function lineOf(text: string, offset: number): number {
  return text.slice(0, offset).split(LINE_BREAK).length;
}

export function refuseAt({ name, text }: Omit<TextFile, 'bom'>, offset: number, problem: string): never {
  throw new UsageError(`${name}:${lineOf(text, offset)}: ${problem}.`);
}

/** Refuses bytes that would not survive being edited as UTF-8. */
export function openText(name: string, bytes: Buffer | null): TextFile {
  if (bytes === null) return { name, bom: '', text: '' };
  if (bytes.length > MAX_BYTES) throw new UsageError(`${name} is over 8 MiB. Shorten it.`);
  const whole = bytes.toString();
  const bom = whole.startsWith(BOM) ? BOM : '';
  const file: TextFile = { name, bom, text: whole.slice(bom.length) };
  if (isUtf8(bytes) && !bytes.includes(0)) return file;
  return refuseAt(file, file.text.search(/[\0\uFFFD]/), 'this is not UTF-8 text. Save the file as UTF-8');
}

export function indentationAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))?.[0] ?? '';
}

/** The first line's ending. A bare CR counts only where the text has no other kind. */
export function lineEnding(text: string): string {
  const first = text.indexOf('\n');
  if (first < 0) return text.includes('\r') ? '\r' : '\n';
  return text[first - 1] === '\r' ? '\r\n' : '\n';
}

/** Git or an editor may save a file with any line ending; that is no edit. */
export function withUnixEndings(text: string): string {
  return text.replace(LINE_BREAK, '\n');
}
