import * as z from 'zod/mini';

const text = z.string();
const number = z.number();

const remedySchema = z.object({
  /** Another command worked `instead`; a command run `first` cured it; or an `edit` of these files did. */
  how: z.enum(['instead', 'first', 'edit']),
  text,
  times: number,
});
export type Remedy = z.output<typeof remedySchema>;

/** The occurrences of one cause. Times are milliseconds since the epoch. */
export const clusterSchema = z.object({
  id: text,
  kind: z.enum(['failure', 'rejection', 'abort']),
  nature: z.enum(['check', 'setup', 'other']),
  tool: text,
  isShell: z.boolean(),
  /** The latest occurrence's. */
  command: text,
  cwd: z.optional(text),
  error: text,
  /** More of the output, for the paths in it. */
  evidence: text,
  /** Who refused. */
  by: text,
  /** Hashes of the calls whose success would mean that it is gone. */
  attempts: z.array(number),
  count: number,
  /** Occurrences since the agent last worked on it. */
  streak: number,
  /** The latest sessions that met it with no pass between them. */
  sessions: z.array(text),
  /** It has earned a signal and a lesson. */
  ripe: z.boolean(),
  gone: z.boolean(),
  firstAt: number,
  lastAt: number,
  /** When it last failed, passed or found a remedy. */
  changedAt: number,
  remedy: z.nullable(remedySchema),
});
export type Cluster = z.output<typeof clusterSchema>;

export const lessonSchema = z.extend(clusterSchema, {
  module: z.nullable(text),
  /** How often it came back after it was retired. */
  recurrences: number,
  /** No session has been told of it yet. */
  fresh: z.boolean(),
  /** The latest sessions that were told of it right after failing. */
  reminded: z.array(text),
});
export type Lesson = z.output<typeof lessonSchema>;

/** What a session did after a failure. */
export const followUpSchema = z.object({
  id: text,
  session: text,
  at: number,
  callsLeft: number,
  commands: z.array(text),
  files: z.array(text),
  solved: z.boolean(),
});
export type FollowUp = z.output<typeof followUpSchema>;

export const REPEATS = 3;
