import { clean } from '../../output/clean.ts';
import { beyond } from '../../runners/results/test-report.ts';
import { formatDuration } from '../../system/duration.ts';
import type { RunSummary } from './summary.ts';
import { quoteTests } from './test-notes.ts';
import { brief, describeCheck, plural, verdictOf } from './wording.ts';

const ENDED_RUNS_SHOWN = 5;

function describeRun(run: RunSummary, now: number): string {
  const done = run.tasks.filter((task) => task.done).length;
  const left = run.state === 'active' ? `, ${formatDuration(Date.parse(run.deadline) - now)} left` : '';
  const last = run.lastCheck ?? run.baseline;
  const isTurn = run.origin === 'always';
  const rows = {
    Run: run.id,
    [isTurn ? 'Prompt' : 'Goal']: run.goal,
    Check: run.verificationCommand && `${brief(run.verificationCommand, 100)}  (in ${run.cwd})`,
    Why: run.why,
    Ship: run.shipped === false && 'nothing was committed, and the report says why',
    Last: !run.endedAt && last && describeCheck(last),
    Red: quoteTests(beyond(run.failing, run.knownFailures)),
    Known: quoteTests(run.knownFailures),
    Flaky: quoteTests(run.flaky),
    Tasks: run.tasks.length > 0 && `${done} of ${run.tasks.length} ticked`,
    Used: `${run.iteration} of ${plural(run.maxIterations, 'blocked stop')}${left}`,
    Report: run.report,
  };
  return [
    `${run.session ?? `pending-${run.id}`}: ${verdictOf(run)}, ${isTurn ? 'a turn that began' : 'armed'} ${formatDuration(now - Date.parse(run.armedAt))} ago`,
    ...Object.entries(rows).flatMap(([name, value]) => (value ? `  ${name.padEnd(7)}${brief(clean(value), 300)}` : [])),
  ].join('\n');
}

/** Every unfinished run, the latest ended ones, and when each host's hooks last fired. */
export function describeStatus(runs: RunSummary[], lastFired: Record<string, string>, now: number): string {
  const older = new Set(runs.filter((run) => run.endedAt).slice(ENDED_RUNS_SHOWN));
  const fired = Object.entries(lastFired).map(([host, at]) => `${host} ${formatDuration(now - Date.parse(at))} ago`);
  return [
    ...runs.filter((run) => !older.has(run)).map((run) => describeRun(run, now)),
    runs.length === 0 &&
      'No runs yet. "realcheck setup-autonomous" arms one; with gate.always, a turn that changes code is one.',
    older.size > 0 && `${plural(older.size, 'older run')}; --json lists them all.`,
    fired.length > 0
      ? `A hook last fired: ${fired.join(', ')}.`
      : 'No hook has ever fired here. "realcheck doctor" checks why.',
  ]
    .filter(Boolean)
    .join('\n\n');
}
