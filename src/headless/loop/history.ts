import type { Launch } from '../client/launch.ts';
import type { Outages } from './outage.ts';

/** What the driver has learned over the starts of the client. */
export interface History {
  /** Whether the client should have the run's session. */
  hasSession: boolean;
  /** The session that the client would not resume, until a new one has started in its place. */
  replaced: string | null;
  /** Whether the model has answered at all. */
  answered: boolean;
  /** The reason of a blocked stop, until a prompt has carried it to the model. */
  reason: string | null;
  outages: Outages;
  starts: number;
  /** Starts that spent tokens and ended without saying how many. */
  unreported: number;
  /** Why the client last had to be started again. */
  lastEarlyEnd: string | null;
  /** Why it cannot work as it is set up, with the fix. */
  unusable: string | null;
}

export function newHistory(hasSession: boolean): History {
  return {
    hasSession,
    replaced: null,
    answered: false,
    reason: null,
    outages: { inARow: 0, waitedMs: 0 },
    starts: 0,
    unreported: 0,
    lastEarlyEnd: null,
    unusable: null,
  };
}

export function noteLaunch(history: History, launch: Launch): void {
  history.starts++;
  if (launch.session) Object.assign(history, { hasSession: true, replaced: null });
  if (launch.answered) Object.assign(history, { answered: true, reason: null });
  if (launch.answered && !launch.spend) history.unreported++;
}
