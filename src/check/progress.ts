import { formatDuration, SECOND } from '../system/duration.ts';

const EVERY_MS = 15 * SECOND;

let tell: ((line: string) => void) | undefined;

/** Has each slow check of this process say that it still runs. Some hosts kill a command that prints nothing. */
export function reportProgressTo(listener: (line: string) => void): void {
  tell = listener;
}

export function tellProgress(line: string): void {
  tell?.(line);
}

export async function withProgress<T>(check: Promise<T>): Promise<T> {
  let beats = 0;
  const timer = setInterval(
    () => tell?.(`The check is still running (${formatDuration(++beats * EVERY_MS)}).`),
    EVERY_MS,
  );
  try {
    return await check;
  } finally {
    clearInterval(timer);
  }
}
