import { writeFully } from '../../src/store/stdio.ts';

export function print(text: string): void {
  writeFully(1, `${text}\n`);
}

export function warn(text: string): void {
  writeFully(2, `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}
