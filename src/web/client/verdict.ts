import type { RunState } from '../../run/states.ts';
import type { Tone } from './dom.ts';

const TONES: Record<RunState, Tone> = {
  verified: 'good',
  'no-new-failures': 'good',
  active: 'busy',
  pending: 'busy',
  paused: 'warn',
  blocked: 'warn',
  interrupted: 'warn',
  'needs-review': 'warn',
  failed: 'bad',
  stuck: 'bad',
  expired: 'bad',
  claimed: 'quiet',
  unchanged: 'quiet',
  cancelled: 'quiet',
};
const LABELS: Record<string, string> = {
  verified: 'Verified',
  'no-new-failures': 'No new failures',
  active: 'Active',
  pending: 'Pending',
};

export function verdictOf(state: string): { tone: Tone; label: string } {
  return { tone: TONES[state as RunState] ?? 'quiet', label: LABELS[state] ?? `Not verified · ${state}` };
}
