import type { Launch } from '../../client/launch.ts';

/** What the driver has learned over the starts of the client. */
export class History {
  /** Whether the client should have the run's session. */
  hasSession = false;
  /** The session that the client would not resume, until a new one has started in its place. */
  replaced: string | null = null;
  /** Whether the model has answered at all. */
  answered = false;
  /** The reason of a blocked stop, until a prompt has carried it to the model. */
  reason: string | null = null;
  /** Outages since the model last answered. */
  outagesInARow = 0;
  waitedMs = 0;
  starts = 0;
  /** Starts that spent tokens and ended without saying how many. */
  unreported = 0;
  /** Why the client last had to be started again. */
  lastEarlyEnd: string | null = null;
  /** Why it cannot work as it is set up, with the fix. */
  unusable: string | null = null;

  note(launch: Launch): void {
    this.starts++;
    if (launch.session) Object.assign(this, { hasSession: true, replaced: null });
    if (launch.answered) Object.assign(this, { answered: true, reason: null });
    if (launch.answered && !launch.spend) this.unreported++;
  }
}
