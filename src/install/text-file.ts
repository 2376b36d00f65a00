import { isUtf8 } from 'node:buffer';
import { UsageError } from '../store/errors.ts';

const MAX_BYTES = 8 * 1024 * 1024;
export const BOM = '\uFEFF';

/** One of the user's files, with its BOM set aside. `name` is what messages call it. */
export interface TextFile {
  name: string;
  bom: '' | typeof BOM;
  text: string;
}

export function lineOf(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

export function refuseAt({ name, text }: TextFile, offset: number, problem: string): never {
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

export function lineEnding(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/** Git may check a file out with either line ending; that is no edit. */
export function withUnixEndings(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
