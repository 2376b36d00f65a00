import { AsyncLocalStorage } from 'node:async_hooks';
import { STOP_HOOK_TIMEOUT_MS } from '../hosts/host.ts';
import { MINUTE, SECOND } from '../system/duration.ts';
import { UsageError } from '../system/errors.ts';

/** For all that one stop runs, its ship included. A host that kills the hook lets the session end unchecked. */
export const STOP_TIME_MS: number = STOP_HOOK_TIMEOUT_MS - 10 * MINUTE;

/** Thrown in place of a result: a command that was cut short has neither passed nor failed. */
export class OutOfTime extends UsageError {
  constructor() {
    super('the stop ran out of the time that the host allows a hook. Make the check faster, or lower its retries');
  }
}

const deadline = new AsyncLocalStorage<number>();

/** Uptime, because the wall clock can be set back. */
const now = (): number => process.uptime() * SECOND;

/** Infinite outside `withDeadline`. */
export function timeLeftMs(): number {
  return Math.max(0, (deadline.getStore() ?? Number.POSITIVE_INFINITY) - now());
}

/** Every check that `work` starts, at any site, shares these `ms`. */
export function withDeadline<T>(ms: number, work: () => Promise<T>): Promise<T> {
  return deadline.run(now() + ms, work);
}
