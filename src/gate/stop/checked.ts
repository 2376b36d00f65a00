import type { StoredCheck } from '../../check/result.ts';
import { type Review, SENT_BACK } from '../../review/schema.ts';
import { beganGreen } from '../../run/known-failures.ts';
import type { Run } from '../../run/schema.ts';
import type { TestId } from '../../runners/results/test-report.ts';

/** Why an always-on turn is not blocked for a red check: it failed so before, or only in tests that the turn added. */
export type Excuse = 'older' | 'test-first';

/** The evidence of a stop that ran the check. */
export interface Checked extends Pick<Run, 'findings' | 'testEdits' | 'notes'> {
  kind: 'checked';
  check: StoredCheck;
  changedNothing: boolean;
  passAlone?: TestId[];
  /** Set for a pass that was inspected. */
  shown?: Pick<Run, 'proven' | 'turnedGreen' | 'hints'>;
  review?: Review;
  excuse?: Excuse;
  /** In an always-on turn, the agent's message names each edit that has a finding. */
  isDisclosed?: boolean;
}

export function isUnchanged(run: Run, { check, changedNothing }: Checked): boolean {
  return changedNothing && beganGreen({ ...run, lastCheck: check });
}

/** What the run is to say of its proof and review. Each check replaces what an earlier one showed. */
export function shownBy({ shown, review }: Checked): Partial<Run> {
  const whyUnreviewed = review?.whyNot ?? null;
  return { proven: null, turnedGreen: [], hints: [], ...shown, reviewed: review?.verdict === 'ok', whyUnreviewed };
}

export function reasonsAsFindings({ review }: Checked): Run['findings'] {
  return (review?.reasons ?? []).map(({ file, line, text }) => ({ kind: SENT_BACK, file, line, message: text }));
}

/** Hints count against a run only when nothing else shows that its work was done. */
export function hintsAsFindings(run: Run): Run['findings'] {
  return run.origin !== 'always' && beganGreen(run) && !run.proven && !run.reviewed ? run.hints : [];
}
