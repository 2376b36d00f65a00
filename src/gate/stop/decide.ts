import { isAccepted, type StoredCheck } from '../../check/result.ts';
import { outOfTime, stopRun } from '../../run/lifecycle.ts';
import { describeCheck, plural } from '../../run/report/wording.ts';
import type { Run } from '../../run/schema.ts';
import { type Checked, hintsAsFindings, isUnchanged, reasonsAsFindings, shownBy } from './checked.ts';

export const MAX_FAULT_BLOCKS = 3;
const MAX_REVIEW_BLOCKS = 2;

/** What a stop found out, in the order in which the gate asks. */
export type Evidence =
  | { kind: 'unclaimed'; openTasks: string[]; promiseMissing: boolean }
  | { kind: 'no-check' }
  | { kind: 'breaker-open' }
  | { kind: 'refused'; reason: string }
  | { kind: 'unsettled'; check: StoredCheck; files: string[] }
  | Checked
  | { kind: 'commit-rejected'; rejection: string }
  | { kind: 'fault'; cause: string };

export interface StopFacts {
  now: number;
  /** A file changed or a commit was made since the last stop. */
  moved: boolean;
  evidence: Evidence;
}

export type BlockCause =
  Exclude<Evidence['kind'], 'checked' | 'no-check'> | 'failed' | 'findings' | 'unchanged' | 'sent-back' | 'hints';

export interface Decision {
  run: Run;
  /** Null lets the session stop. */
  block: BlockCause | null;
}

/** The limit that ends the run if this stop would be blocked. */
export function limitReached(run: Run, now: number, moved: boolean): ['expired' | 'stuck', string] | null {
  const { maxIterations, stall } = run.limits;
  if (now >= run.deadline) return ['expired', outOfTime(run)];
  if (run.iteration >= maxIterations)
    return ['expired', `it reached its limit of ${plural(maxIterations, 'blocked stop')}`];
  if (!moved && run.stalled + 1 >= stall) return ['stuck', `nothing changed in ${plural(stall, 'stop')} in a row`];
  return null;
}

function block(run: Run, { now, moved, evidence }: StopFacts, cause: BlockCause, unmet: string): Decision {
  if (run.origin === 'verify') return { run: stopRun(run, 'failed', unmet, now), block: null };
  // Only the whole check ends a run. The next stop gets it, since it starts at the limit.
  const isPartial = evidence.kind === 'checked' && evidence.check.partial;
  const limit = isPartial ? null : limitReached(run, now, moved);
  if (limit && run.limits.maxIterations === 0)
    return { run: stopRun(run, cause === 'failed' ? 'failed' : 'stuck', unmet, now), block: null };
  if (limit) return { run: stopRun(run, limit[0], `${limit[1]}, and ${unmet}`, now), block: null };
  return { run: { ...run, iteration: run.iteration + 1, stalled: moved ? 0 : run.stalled + 1 }, block: cause };
}

/** How a run ends whose check is accepted. */
export function passedState({ passed }: StoredCheck): 'verified' | 'no-new-failures' {
  return passed ? 'verified' : 'no-new-failures';
}

/** Lines are left out of the comparison, since any edit above a finding moves it. */
function wasTold(earlier: Run, findings: Run['findings']): boolean {
  return findings.every(({ kind, file, message }) =>
    earlier.findings.some((old) => old.kind === kind && old.file === file && old.message === message),
  );
}

function decideFailed(run: Run, facts: StopFacts, { check, excuse }: Checked): Decision {
  const isTestFirst = excuse === 'test-first';
  const tell = (why: string): Decision => ({
    run: stopRun({ ...run, isTestFirst }, 'failed', why, facts.now),
    block: null,
  });
  const unmet = `the check ${describeCheck(check)}`;
  if (run.origin === 'always' && !check.partial) {
    if (isTestFirst) return tell('the tests that this turn added are red, and no source has changed yet');
    if (excuse) return tell(`${unmet}, as it did before this turn`);
    // The agent was asked once, and has changed nothing.
    if (!run.baseline && run.iteration > 0 && !facts.moved)
      return tell(`${unmet}, and whether it failed before this turn is not known`);
  }
  return block(run, facts, 'failed', unmet);
}

function decideChecked(earlier: Run, facts: StopFacts, evidence: Checked): Decision {
  const { check, findings, testEdits, notes, review } = evidence;
  const { now, moved } = facts;
  if (!isAccepted(check))
    return decideFailed({ ...earlier, ...shownBy(evidence), lastCheck: check, notes }, facts, evidence);
  let run = { ...earlier, ...shownBy(evidence), lastCheck: check, findings, testEdits, notes };
  const end = (state: 'needs-review' | 'unchanged' | 'verified' | 'no-new-failures', why: string): Decision => ({
    run: stopRun(run, state, why, now),
    block: null,
  });
  const canBlock = !limitReached(run, now, moved);

  if (findings.length > 0) {
    const why = `the check passes, but with ${plural(findings.length, 'finding')} for a person to read`;
    const isNews = !evidence.isDisclosed && !wasTold(earlier, findings);
    return canBlock && isNews ? block(run, facts, 'findings', why) : end('needs-review', why);
  }
  if (isUnchanged(run, evidence)) {
    if (run.origin === 'always') return end('unchanged', 'the turn undid its own changes');
    const why = `the check ${check.passed ? 'passed' : 'had only its known failures'} before the run too, and no file changed`;
    return canBlock && !run.warnedUnchanged
      ? block({ ...run, warnedUnchanged: true }, facts, 'unchanged', why)
      : end('unchanged', why);
  }
  if (review?.verdict === 'send-back') {
    run = { ...run, findings: reasonsAsFindings(evidence) };
    const why = 'the check passes, but the review sent the change back';
    const mayAsk = canBlock && run.sentBack.length < MAX_REVIEW_BLOCKS && !run.sentBack.includes(review.change);
    const sentBack = [...run.sentBack, review.change];
    return mayAsk ? block({ ...run, sentBack }, facts, 'sent-back', why) : end('needs-review', why);
  }
  run = { ...run, findings: hintsAsFindings(run) };
  if (run.findings.length > 0) {
    const why = 'the check passed before the run too, and nothing shows that the goal is met';
    return canBlock && !wasTold(earlier, run.findings) ? block(run, facts, 'hints', why) : end('needs-review', why);
  }
  return end(passedState(check), `the check ${describeCheck(check)}`);
}

/** The stop decision: a pure function of the run and what the stop found. Only a passed check reaches `verified`. */
export function decide(run: Run, facts: StopFacts): Decision {
  const { evidence, now } = facts;
  if (run.state !== 'active') return { run, block: null };
  switch (evidence.kind) {
    case 'unclaimed': {
      const open = evidence.openTasks.length;
      const unmet = open ? `${plural(open, 'task is', 'tasks are')} open` : 'the promise was not given';
      return block(run, facts, 'unclaimed', unmet);
    }
    case 'no-check':
      return { run: stopRun(run, 'claimed', 'the agent says it is done, but no check was declared', now), block: null };
    case 'breaker-open':
      return block(run, facts, 'breaker-open', 'the check still fails');
    case 'refused':
      return block(run, facts, 'refused', `the guard refuses to run the check: ${evidence.reason}`);
    case 'unsettled':
      return block(
        { ...run, lastCheck: evidence.check },
        facts,
        'unsettled',
        'files keep changing while the check runs',
      );
    case 'checked':
      return decideChecked(run, facts, evidence);
    case 'commit-rejected':
      return block(run, facts, 'commit-rejected', 'a git hook rejects the commit');
    case 'fault': {
      const why = `realcheck itself failed: ${evidence.cause}`;
      if (run.faults >= MAX_FAULT_BLOCKS) return { run: stopRun(run, 'stuck', why, now), block: null };
      return block({ ...run, faults: run.faults + 1 }, facts, 'fault', why);
    }
  }
}
