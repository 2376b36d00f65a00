import type { StoredCheck } from '../../check/result.ts';
import type { TestCounts } from '../../runners/counting/test-counts.ts';
import type { TestId } from '../../runners/results/test-report.ts';
import { formatDuration } from '../../system/duration.ts';
import type { Run } from '../schema.ts';
import { endedInPass } from '../states.ts';

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** One line of at most `maxChars`. Redact first. */
export function brief(text: string, maxChars: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > maxChars ? `${line.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** The first `most` items, and then a count of the rest. */
export function firstFew(items: string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
}

export function nameFiles(files: string[]): string {
  return files.slice(0, 10).join(', ') + (files.length > 10 ? ` and ${files.length - 10} more` : '');
}

/** How many of the changed files a diffstat leaves out. The row of a move stands for two. */
export function unlistedFiles(changed: number, diffstat: Run['diffstat']): number {
  return changed - diffstat.length - diffstat.filter(({ from }) => from).length;
}

export function describeTest({ file, name }: TestId): string {
  return [file, name].filter(Boolean).join(' > ');
}

export function describeCounts(counts: TestCounts | null): string {
  if (!counts) return 'no test count';
  return `${counts.passed} passed, ${counts.failed ? `${counts.failed} failed, ` : ''}${counts.skipped} skipped`;
}

export const REUSED = 'reused from an earlier run on the same files';

/** Completes "The check …". */
export function describeCheck(check: StoredCheck): string {
  const retries = check.retriesUsed > 0 ? `, ${plural(check.retriesUsed, 'retry', 'retries')} used` : '';
  const details = `${describeCounts(check.counts)}${retries}${check.reused ? `; ${REUSED}` : ''}`;
  const time = formatDuration(check.durationMs);
  if (check.tolerated) return `has no new failures (${time}; ${details})`;
  if (check.partial) return `fails in its likeliest tests, so the rest were not run (${time}; ${details})`;
  return check.passed ? `passed in ${time} (${details})` : `${check.ending} (${time}; ${details})`;
}

export function describeLimits({ limits, check }: Run): string {
  const perCheck = check ? `, ${formatDuration(check.timeoutMs)} per check` : '';
  const stall = `${plural(limits.stall, 'stop')} in a row without a change`;
  return `${formatDuration(limits.durationMs)}, ${plural(limits.maxIterations, 'blocked stop')}, ${stall}${perCheck}`;
}

export function verdictOf(run: Pick<Run, 'state'>): string {
  if (endedInPass(run) || run.state === 'active' || run.state === 'pending') return run.state;
  return `not verified (${run.state})`;
}

export function describeFinding({ file, line, message }: Run['findings'][number]): string {
  return file ? `${file}${line > 0 ? `:${line}` : ''}: ${message}` : message;
}

/** How every printed command names its run. A session's name would come to mean its next run. */
export function runFlag({ id }: Pick<Run, 'id'>): string {
  return `--run ${id}`;
}

function afterVerified(run: Run): string {
  const ship = `\`realcheck ship ${runFlag(run)} -m MESSAGE\``;
  if (run.shipped === false) return `Nothing was committed, and the report says why. To try again: ${ship}.`;
  return run.ship || !run.snapshot ? 'Review the change.' : `Review the change, then commit it: ${ship}.`;
}

function afterVerifyingBase(run: Run): string {
  if (endedInPass(run)) return 'Read the change, then merge it.';
  if (run.state === 'unchanged') return 'Check that `--base` names the branch that the change started from.';
  if (run.state !== 'needs-review') return 'Mend the failure, then verify again.';
  const waiver =
    run.testEdits.length > 0 ? ' Name tests that are meant to change with `--allow-test-changes GLOB`.' : '';
  return `Mend what was found, or have a person read the change and decide.${waiver}`;
}

export function nextStep(run: Run): string {
  if (run.origin === 'verify') return afterVerifyingBase(run);
  const named = runFlag(run);
  const isOver = !endedInPass(run) && !['active', 'needs-review'].includes(run.state);
  if (run.origin === 'always' && isOver) return 'Send your next prompt. The next turn that changes files is checked.';
  switch (run.state) {
    case 'pending':
      return 'Start a new agent session in this project; it takes the run.';
    case 'active':
      return `Let the agent work, or end the run with \`realcheck cancel ${named}\`.`;
    case 'verified':
    case 'no-new-failures':
      return afterVerified(run);
    case 'needs-review':
      return `Read the findings and the edits. To accept them: \`realcheck approve ${named}\`, in a terminal or as your whole prompt to the agent.`;
    case 'paused':
    case 'blocked':
    case 'interrupted':
      if (run.origin === 'run') return `Remove the cause, then go on with \`realcheck run ${named}\`.`;
      return `Remove the cause, run \`realcheck resume ${named}\`, and continue the agent's session.`;
    case 'claimed':
    case 'unchanged':
      return 'Arm a new run with a check that fails until the goal is met: `realcheck setup-autonomous --verification-command COMMAND`.';
    default:
      return run.check
        ? `See how the check stands with \`realcheck verify ${named}\`, then arm a new run.`
        : 'Arm a new run with `realcheck setup-autonomous`.';
  }
}

/** Which worktree was checked, where the session has worked in more than the first. */
export function worktreeNotes({ worktree, uncheckedWorktrees, state }: Run): string[] {
  // A run that needs review has a finding for each.
  const untold = state === 'needs-review' ? [] : uncheckedWorktrees;
  const unchecked = untold.map((top) => `The session also changed code in ${top}, which was not checked.`);
  return worktree ? [`The work is in ${worktree}.`, ...unchecked] : unchecked;
}
