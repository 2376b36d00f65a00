import { clean } from '../../src/output/clean.ts';
import { writeFully } from '../../src/system/stdio.ts';

// Goals, commands, messages and file names come from anywhere, so no terminal escape in them is passed on.

export function print(text: string): void {
  writeFully(1, `${clean(text)}\n`);
}

export function warn(text: string): void {
  writeFully(2, `${clean(text)}\n`);
}

/** Prints progress. A closed terminal or log must not stop the work. */
export function tell(text: string): void {
  try {
    writeFully(2, text);
  } catch {
    // stderr is closed.
  }
}

export function printJson(value: unknown): void {
  // JSON escapes only the lower control characters by itself.
  const escaped = (control: string): string => `\\u00${control.charCodeAt(0).toString(16)}`;
  writeFully(1, `${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, escaped)}\n`);
}

export function printResult(json: boolean | undefined, value: unknown, text: string): void {
  if (json) printJson(value);
  else print(text);
}
