import type { CheckSpec } from '../../check/spec.ts';
import type { Config } from '../../project/config/schema.ts';
import type { Project } from '../../project/paths.ts';
import type { Run } from '../../run/schema.ts';

type Given = Pick<Run, 'session' | 'host' | 'origin' | 'goal' | 'cwd'> & { check: CheckSpec | null } & Partial<Run>;

/** A run with the project's settings pinned and its counters at zero. */
export function newRun(project: Project, config: Config, given: Given, now: number): Run {
  const id = `${now.toString(36)}${Math.random().toString(36).slice(2, 6)}`;
  const { duration, maxIterations, stall } = config.limits;
  const limits = given.limits ?? { durationMs: duration, maxIterations, stall };
  return {
    id,
    key: given.session ?? `pending-${id}`,
    root: project.root,
    links: [],
    worktree: null,
    armedIn: null,
    uncheckedWorktrees: [],
    tasks: [],
    promise: null,
    retries: config.verification.retries,
    guardAllow: config.guard.allow,
    breaker: { threshold: config.breaker.threshold, cooldownMs: config.breaker.cooldown },
    limits,
    prove: false,
    ship: false,
    allowTestChanges: [],
    waivedByAgent: false,
    allowKnownFailures: config.verification.allowKnownFailures,
    mustPass: [],
    ignore: null,
    review: null,
    snapshot: null,
    baseline: null,
    baselineHead: null,
    retiredFailures: [],
    state: given.session ? 'active' : 'pending',
    why: null,
    armedAt: now,
    deadline: now + limits.durationMs,
    stoppedAt: null,
    dormant: false,
    clientPid: null,
    heir: null,
    toldUngatedIn: null,
    iteration: 0,
    stalled: 0,
    faults: 0,
    breakerNoticed: false,
    warnedUnchanged: false,
    lastCheck: null,
    lastWhole: null,
    flaky: [],
    outputs: [],
    baselineEdits: {},
    changed: [],
    diffstat: [],
    findings: [],
    proven: null,
    turnedGreen: [],
    hints: [],
    reviewed: false,
    whyUnreviewed: null,
    reviews: [],
    sentBack: [],
    testEdits: [],
    notes: [],
    usage: null,
    ...given,
  };
}
