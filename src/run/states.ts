// Apart from the schema, so that the dashboard's page can name a state without loading zod.
export const RESUMABLE_STATES = ['paused', 'blocked', 'interrupted'] as const;
const PASSED_STATES = ['verified', 'no-new-failures'] as const;
export const FINAL_STATES = [
  ...PASSED_STATES,
  'claimed',
  'unchanged',
  'needs-review',
  'failed',
  'stuck',
  'expired',
  'cancelled',
] as const;
export const RUN_STATES = ['pending', 'active', ...RESUMABLE_STATES, ...FINAL_STATES] as const;
export type RunState = (typeof RUN_STATES)[number];

/** Its work is accepted: the whole check passed, or all of it but the known failures. */
export function endedInPass({ state }: { state: RunState }): boolean {
  return (PASSED_STATES as readonly string[]).includes(state);
}
