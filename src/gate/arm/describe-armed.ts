import { loadReport } from '../../check/saved-report.ts';
import { HOSTS } from '../../hosts/index.ts';
import { fenceAsData } from '../../output/fence.ts';
import type { Project } from '../../project/paths.ts';
import { knownFailuresOf, tolerationOf } from '../../run/known-failures.ts';
import { PENDING_MS } from '../../run/lifecycle.ts';
import { quoteTests } from '../../run/report/test-notes.ts';
import { brief, describeCheck, describeLimits, plural } from '../../run/report/wording.ts';
import type { Run } from '../../run/schema.ts';
import { runPath } from '../../run/store.ts';
import { describeWaiver } from '../../run/waiver.ts';
import { failuresOf } from '../../runners/results/test-report.ts';
import { redact } from '../../secrets/redact.ts';
import { formatDuration } from '../../system/duration.ts';
import { promiseTag } from '../stop/promise.ts';
import { whyNotTolerated } from '../why-not-tolerated.ts';

function baselineLine({ baseline, prove, allowKnownFailures, snapshot }: Run): string {
  if (!baseline) return allowKnownFailures && snapshot ? 'left to the first stop whose check fails' : 'not run';
  const hint =
    baseline.passed && !prove ? '. It is green already, so only new tests can show that the goal is met' : '';
  return `${describeCheck(baseline)}${hint}`;
}

/** What becomes of the failures of a red baseline. */
function knownLine(project: Project, run: Run): string | null {
  const { baseline } = run;
  if (!baseline || baseline.passed) return null;
  const report = loadReport(project, baseline);
  const why = whyNotTolerated(report);
  const failing = failuresOf(report).length;
  if (!run.allowKnownFailures) {
    const hint = why ? '' : ' To let old failures stand, arm with --allow-known-failures.';
    return failing > 0 ? `${plural(failing, 'failing test')} must pass before the run ends.${hint}` : null;
  }
  if (why) return `none is tolerated as things stand, because ${why}.`;
  if (failing === 0) return 'no test fails, so there is none to tolerate. The rest of the command must pass.';
  const known = tolerationOf(project, run)?.tolerated?.length ?? 0;
  const mustPass = failing > known ? ` ${failing - known} must pass.` : '';
  if (known === 0) return mustPass.trim();
  return `${known} may go on failing (${quoteTests(knownFailuresOf(run))}), and the run then ends no-new-failures.${mustPass}`;
}

function reviewLine({ review, host }: Run): string {
  if (!review?.enabled) return 'off';
  const client = host ? HOSTS[host].title : "the agent's own client";
  const reader = review.command
    ? `review.command (${brief(redact(review.command), 100)})`
    : `${review.model ?? "the session's model"}, through ${client}`;
  return `after a pass, the redacted diff goes to ${reader}, to be read against the goal`;
}

function headline({ session, origin }: Run): string {
  if (session) return `Armed for session ${session}.`;
  if (origin !== 'setup') return 'Armed.';
  return `Armed, pending. Start an agent here within ${formatDuration(PENDING_MS)}; the new session takes the run.`;
}

/** What arming prints: the pin, the limits in force and the baseline. */
export function describeArmed(project: Project, run: Run): string {
  const rows = {
    Run: run.id,
    Goal: brief(redact(run.goal), 300),
    Check: run.check
      ? `${redact(run.check.command)}  (in ${run.cwd})`
      : 'none, so the run can end "claimed" but never "verified"',
    Baseline: run.check && baselineLine(run),
    Failures: knownLine(project, run),
    Review: run.check && run.snapshot && reviewLine(run),
    Waiver: brief(redact(describeWaiver(run)), 500),
    Limits: describeLimits(run),
    Git: !run.snapshot && 'none here, so every stop runs the check and edits to the tests go unseen',
    Promise: run.promise && `end with ${promiseTag(run.promise)} on a line of its own`,
    Tasks: run.tasks.length > 0 && `${plural(run.tasks.length, 'task')}; tick each in the run file`,
    // `realcheck run` renames the file once the client has a session, so its path would be wrong.
    'Run file': (run.session || run.origin === 'setup') && runPath(project, run.key, 'md'),
  };
  return [
    headline(run),
    ...Object.entries(rows).flatMap(([name, value]) => (value ? `  ${name.padEnd(9)} ${value}` : [])),
    ...(run.baseline?.digest && run.origin === 'setup'
      ? ["The baseline's output:", fenceAsData(run.baseline.digest)]
      : []),
  ].join('\n');
}
