import { writeFully } from '../../src/store/stdio.ts';

export function print(text: string): void {
  writeFully(1, `${text}\n`);
}

export function warn(text: string): void {
  writeFully(2, `${text}\n`);
}

/** For progress: the work goes on when its terminal or log has gone. */
export function tell(text: string): void {
  try {
    writeFully(2, text);
  } catch {
    // Nobody is left to tell.
  }
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}
