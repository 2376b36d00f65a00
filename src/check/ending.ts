import { formatDuration } from '../store/duration.ts';

export type Ending =
  | { kind: 'exit'; code: number }
  | { kind: 'signal'; signal: string }
  | { kind: 'timeout'; afterMs: number }
  | { kind: 'aborted' }
  | { kind: 'unstartable'; cause: string };

/** Completes "The check …". */
export function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case 'exit':
      return `exited with code ${ending.code}`;
    case 'signal':
      return `was killed by ${ending.signal}`;
    case 'timeout':
      return `timed out after ${formatDuration(ending.afterMs)}`;
    case 'aborted':
      return 'was stopped before it finished';
    case 'unstartable':
      return `could not start: ${ending.cause}`;
  }
}
