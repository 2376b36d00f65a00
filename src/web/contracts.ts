import * as z from 'zod/mini';
import { countsSchema, testIds } from '../check/result.ts';
import { lessonViewSchema } from '../learn/lessons/lesson-view.ts';
import { runSchema } from '../run/schema.ts';

const text = z.string();
const number = z.number();
const flag = z.boolean();
const maybeText = z.nullable(text);
/** Rows can be written by hand, so a field that is missing or mistyped reads as null. */
const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.nullable(schema), null);

export const statusSchema = z.strictObject({
  enabled: flag,
  last_run_logged_at: maybeText,
  signal_file_count: z.int(),
  bus_event_count: z.int(),
});

export type Status = z.output<typeof statusSchema>;

const { id, session, state, why, iteration, goal, host, origin, cwd, baseline, lastCheck } = runSchema.shape;
const { findings, testEdits, notes, diffstat, usage, proven, reviewed, turnedGreen } = runSchema.shape;

const runViewSchema = z.object({
  ...{ id, session, state, why, iteration, goal, host, origin, cwd, baseline, lastCheck },
  ...{ findings, testEdits, notes, diffstat, usage, proven, reviewed, turnedGreen },
  verified: flag,
  verificationCommand: maybeText,
  maxIterations: number,
  tasks: z.array(z.object({ text, done: flag })),
  armedAt: text,
  deadline: text,
  endedAt: maybeText,
  failing: testIds,
  knownFailures: testIds,
  flaky: testIds,
  filesChanged: number,
  report: maybeText,
  nextStep: text,
});
export type RunView = z.output<typeof runViewSchema>;

export const runsSchema = z.object({
  project: text,
  runs: z.array(runViewSchema),
  total: z.int(),
  problems: z.array(text),
});
export type Runs = z.output<typeof runsSchema>;

export const momentSchema = z.object({
  at: text,
  type: text,
  trigger: lenient(text),
  passed: lenient(flag),
  partial: lenient(flag),
  tolerated: lenient(flag),
  ending: lenient(text),
  durationMs: lenient(number),
  counts: lenient(countsSchema),
  digest: lenient(text),
  /** The line of the digest that best names the failure. */
  headline: lenient(text),
  iteration: lenient(number),
  cause: lenient(text),
  state: lenient(text),
  why: lenient(text),
  argsPreview: lenient(text),
  by: lenient(text),
  reason: lenient(text),
});
export type Moment = z.output<typeof momentSchema>;

export const timelineSchema = z.object({ events: z.array(momentSchema), omitted: z.int() });
export type Timeline = z.output<typeof timelineSchema>;

export const shipSchema = z.object({
  at: text,
  id: lenient(text),
  decision: lenient(text),
  confidence: lenient(number),
  message: lenient(text),
  factors: lenient(z.array(z.object({ reason: text, points: number }))),
  errors: lenient(z.array(text)),
  /** The reasons, other than the score, for which it needs approval. */
  holds: lenient(z.array(text)),
  files: lenient(z.array(text)),
  commit: lenient(text),
  reverted: lenient(flag),
  humanApprovalRequired: lenient(flag),
  rejected: lenient(flag),
});
export type Ship = z.output<typeof shipSchema>;

export const shipsSchema = z.object({ ships: z.array(shipSchema) });
export const lessonsSchema = z.object({ lessons: z.array(lessonViewSchema) });

export const auditSchema = z.object({
  events: z.array(z.looseObject({ at: text, type: text })),
  total: z.int(),
  skipped: z.int(),
});

export const errorSchema = z.object({ error: text });
