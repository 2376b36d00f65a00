import { SENT_BACK } from '../review/schema.ts';
import type { Run } from './schema.ts';

/**
 * The globs of `--allow-test-changes` that hold, as the run's last stop left it. Those that an agent gave itself hold
 * only if a reviewer gave a verdict on the change.
 */
export function standingWaiver({ allowTestChanges, waivedByAgent, reviewed, findings }: Run): string[] {
  return !waivedByAgent || reviewed || findings.some(({ kind }) => kind === SENT_BACK) ? allowTestChanges : [];
}

/** Who allowed which test changes, and on what terms. Empty if nobody did. */
export function describeWaiver({ allowTestChanges, waivedByAgent }: Run): string {
  if (allowTestChanges.length === 0) return '';
  const terms = waivedByAgent ? ' The agent chose that, so it holds only if a reviewer reads the edits.' : '';
  return `Tests may change in ${allowTestChanges.join(', ')}.${terms}`;
}
