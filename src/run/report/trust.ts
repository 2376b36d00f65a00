import { addSpend, type Usage } from '../../client/usage.ts';
import { sanitize } from '../../output/sanitize.ts';
import { SENT_BACK } from '../../review/schema.ts';
import type { Run } from '../schema.ts';
import { brief } from './wording.ts';

const TESTS_NAMED = 2;
const NAME_CHARS = 60;

function describeProof({ proven, turnedGreen }: Run): string {
  const names = turnedGreen
    .slice(0, TESTS_NAMED)
    .map(({ file, name }) => `"${brief(sanitize(name || file), NAME_CHARS)}"`);
  const more = turnedGreen.length > names.length ? ` and ${turnedGreen.length - names.length} more` : '';
  const tests = names.length > 0 && `${names.join(', ')}${more} went from red to green`;
  if (proven) return `Proven: ${tests || 'the check went from red to green'}.`;
  if (tests) return `Not proven, though ${tests}.`;
  return proven === null ? 'Not proven.' : 'Not proven: no test shows the change.';
}

function describeReview({ review, reviewed, whyUnreviewed, snapshot, findings }: Run): string {
  if (reviewed) return 'Reviewed.';
  if (findings.some(({ kind }) => kind === SENT_BACK)) return 'The review sent it back.';
  const withoutAsking = !review ? 'the run was armed without a review' : !snapshot && 'there is no diff without git';
  const why = whyUnreviewed ?? withoutAsking;
  return why ? `Not reviewed: ${why.replace(/\.$/, '')}.` : 'Not reviewed.';
}

/** What was shown of a run's work, in a few words. Empty for an always-on turn, which is neither proven nor reviewed. */
export function describeTrust(run: Run): string {
  return run.origin === 'always' ? '' : `${describeProof(run)} ${describeReview(run)}`;
}

export function reviewUsage({ reviews }: Pick<Run, 'reviews'>): Usage | null {
  return reviews.reduce((total: Usage | null, { usage }) => addSpend(total, usage, false), null);
}
