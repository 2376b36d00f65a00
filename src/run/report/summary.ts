import { callingAgent, HOSTS } from '../../hosts/index.ts';
import { sanitize } from '../../output/sanitize.ts';
import { redact } from '../../secrets/redact.ts';
import { isAlive } from '../../system/process/table.ts';
import { knownFailuresOf } from '../known-failures.ts';
import { applyDeadline, stopRun } from '../lifecycle.ts';
import { isFinal, type Run } from '../schema.ts';
import { type PlacedRun, reportPath } from '../store.ts';
import { readTicks } from '../ticks.ts';

/** An agent's sandbox hides every process outside it. Seeing its own client shows that this shell is in none. */
export function seesClients(): boolean {
  const agent = callingAgent(process.env);
  const own = agent && HOSTS[agent.host].clientPid?.(process.env);
  return !agent || (typeof own === 'number' && isAlive(own));
}

/** The run as it really stands: past its deadline, or with its client dead, it is not active. */
export function observedRun(stored: Run, now: number): Run {
  const run = applyDeadline(stored, now);
  const clientDied = run.state === 'active' && run.clientPid !== null && !isAlive(run.clientPid) && seesClients();
  return clientDied ? stopRun(run, 'interrupted', "the agent's process is gone", now) : run;
}

export type RunSummary = ReturnType<typeof runSummary>;

/** A row of `status --json`, with no secret in it. */
export function runSummary(placed: PlacedRun) {
  const run = observedRun(placed.run, Date.now());
  const ticks = readTicks(placed.project, run);
  const iso = (time: number): string => new Date(time).toISOString();
  return {
    session: run.session,
    state: run.state,
    verified: run.state === 'verified',
    proven: run.proven,
    reviewed: run.reviewed,
    why: run.why && sanitize(run.why),
    iteration: run.iteration,
    maxIterations: run.limits.maxIterations,
    goal: redact(run.goal),
    verificationCommand: run.check && redact(run.check.command),
    cwd: run.cwd,
    id: run.id,
    host: run.host,
    origin: run.origin,
    tasks: run.tasks.map((task, at) => ({ text: redact(task), done: ticks[at] === true })),
    armedAt: iso(run.armedAt),
    deadline: iso(run.deadline),
    endedAt: isFinal(run) && run.stoppedAt ? iso(run.stoppedAt) : null,
    baseline: run.baseline,
    lastCheck: run.lastCheck,
    failing: (run.lastCheck ?? run.baseline)?.failing ?? [],
    knownFailures: knownFailuresOf(run),
    flaky: run.flaky,
    turnedGreen: run.turnedGreen,
    filesChanged: run.changed.length,
    diffstat: run.diffstat,
    findings: run.findings,
    testEdits: run.testEdits,
    notes: run.notes,
    usage: run.usage,
    shipped: run.shipped,
    report: placed.run.stoppedAt ? reportPath(placed.project, run) : null,
  };
}
