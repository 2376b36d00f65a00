import * as z from 'zod/mini';
import { storedCheckSchema, testIds } from '../check/result.ts';
import { addUnpinnedEnv, checkSpecSchema } from '../check/spec.ts';
import { HOST_NAMES } from '../hosts/index.ts';
import { flag, maybeNumber, maybeText, number, text, texts } from '../project/formats/fields.ts';
import { defineFormat, inField } from '../project/formats/stored.ts';
import { reviewSchema, reviewSettingsSchema, usageSchema } from '../review/schema.ts';
import { FINAL_STATES, RUN_STATES } from './states.ts';

const maybeCheck = z.nullable(storedCheckSchema);
const findings = z.array(z.object({ kind: text, file: text, line: number, message: text }));

/** Times are milliseconds since the epoch. */
export const runSchema = z.object({
  id: text,
  /** The stem of its files: the session, or `pending-ID` while it has none. */
  key: text,
  session: maybeText,
  host: z.nullable(z.enum(HOST_NAMES)),
  /** Who armed it: `setup-autonomous`, `realcheck run`, the always-on gate, or `verify --base`. */
  origin: z.enum(['setup', 'run', 'always', 'verify']),
  root: text,
  /** Other worktrees where this session's hooks may fire. */
  links: texts,
  /** The project's folder in the worktree to which the session has taken its work. Null while that is `root`. */
  worktree: z.prefault(maybeText, null),
  /** Once it has followed the work: the parts of the pin that named the first worktree. */
  armedIn: z.prefault(
    z.nullable(z.object({ root: text, cwd: text, check: z.nullable(checkSpecSchema), snapshot: maybeText })),
    null,
  ),
  /** Other worktrees in which the session changed code. */
  uncheckedWorktrees: z.prefault(texts, []),

  // The pin: fixed at arming.
  goal: text,
  tasks: texts,
  promise: maybeText,
  cwd: text,
  check: z.nullable(checkSpecSchema),
  retries: number,
  guardAllow: texts,
  breaker: z.object({ threshold: number, cooldownMs: number }),
  limits: z.object({ durationMs: number, maxIterations: number, stall: number }),
  prove: flag,
  ship: flag,
  allowTestChanges: texts,
  /** `allowTestChanges` came from an agent's shell. */
  waivedByAgent: z.prefault(flag, false),
  /** Tests that failed at the baseline may go on failing, except those that match one of `mustPass`. */
  allowKnownFailures: z.prefault(flag, false),
  mustPass: z.prefault(texts, []),
  /** `gate.ignore`, for an always-on turn; null for its default. */
  ignore: z.prefault(z.nullable(texts), null),
  /** Null for an always-on turn, and for a run that was armed before there was a review. */
  review: z.prefault(z.nullable(reviewSettingsSchema), null),
  /** The name of its folder under `snapshots/`; null without git. */
  snapshot: maybeText,
  baseline: maybeCheck,
  /** The turn only added tests, which are red. */
  isTestFirst: z.optional(flag),
  /** In the turn after such a one, how the check stood before those tests, which may have hidden its older failure. */
  beforeTests: z.optional(maybeCheck),
  /** The snapshot's commit when the baseline was taken again, after other people's commits arrived. */
  baselineHead: z.prefault(maybeText, null),
  /** Tests that failed at the start, and that those commits removed. */
  retiredFailures: testIds,

  state: z.enum(RUN_STATES),
  why: maybeText,
  armedAt: number,
  deadline: number,
  /** When it last stopped being active. */
  stoppedAt: maybeNumber,
  /** Its session has ended, so no hook needs to look for it until that session starts again. */
  dormant: flag,
  clientPid: maybeNumber,
  /** The session that replaced its own, and may take it up. */
  heir: z.prefault(maybeText, null),
  /** The state in which it was when the user was told that their session is no longer gated. */
  toldUngatedIn: z.prefault(maybeText, null),
  iteration: number,
  stalled: number,
  faults: number,
  breakerNoticed: flag,
  warnedUnchanged: flag,
  lastCheck: maybeCheck,
  /** The last check that left no test out. */
  lastWhole: z.prefault(maybeCheck, null),
  /** Tests that failed and then passed on the same files. */
  flaky: testIds,
  /** Files that the check itself writes. */
  outputs: texts,
  /** The files that changed during the baseline by no call of the agent's, each with the content that it left. */
  baselineEdits: z.record(text, maybeText),
  /** What differed from the snapshot when it stopped, by path from the repository's top. */
  changed: texts,
  /** Those of `changed` that changed outside the agent's tool calls. */
  changedByOthers: z.optional(texts),
  /** HEAD when it stopped. */
  headAtStop: z.optional(maybeText),
  /** Whether `--ship` left a commit standing; absent until it has tried. */
  shipped: z.optional(flag),
  /** The output of what kept `--ship` from committing. */
  shipLog: z.optional(text),
  diffstat: z.array(z.object({ file: text, from: z.optional(text), added: maybeNumber, deleted: maybeNumber })),
  findings,
  /** Whether a test shows the change; null if that cannot be known. */
  proven: z.prefault(z.nullable(flag), null),
  turnedGreen: testIds,
  /** Signs that the work was not done, each too weak to be a finding alone. */
  hints: z.prefault(findings, []),
  /** A reviewer read all the source of the change as it last passed, and accepted it. */
  reviewed: z.prefault(flag, false),
  whyUnreviewed: z.prefault(maybeText, null),
  reviews: z.prefault(z.array(reviewSchema), []),
  /** The `change` of each review that blocked a stop. */
  sentBack: z.prefault(texts, []),
  testEdits: texts,
  /** Remarks for the receipt and the report. */
  notes: texts,
  usage: z.nullable(usageSchema),
});
export type Run = z.output<typeof runSchema>;

export const runFormat = defineFormat(runSchema, [
  (run) => inField('check', addUnpinnedEnv)({ baselineEdits: {}, ...run }),
]);

export function isFinal(run: Run): boolean {
  return (FINAL_STATES as readonly string[]).includes(run.state);
}

/** An interrupted run is gated again as soon as a hook of its session fires. */
export function isGated(run: Run): boolean {
  return run.state === 'active' || run.state === 'interrupted';
}

/** The project's folder in the worktree whose files the run is about. */
export function workRoot({ worktree, root }: Pick<Run, 'worktree' | 'root'>): string {
  return worktree ?? root;
}
