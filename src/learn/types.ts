import * as z from 'zod/mini';

/** This many occurrences earn a lesson. */
export const REPEATS = 3;
/** How much of a failure's output is stored. */
export const ERROR_CHARS = 800;
/** Raise it when a change to the ranking of lines gives failures other ids. */
export const ID_VERSION = 2;

const remedySchema = z.object({
  /** Another command worked `instead`; a command run `first` cured it; or an `edit` of these files did. */
  how: z.enum(['instead', 'first', 'edit']),
  text: z.string(),
  times: z.number(),
});
export type Remedy = z.output<typeof remedySchema>;

/** The occurrences of one cause. Times are milliseconds since the epoch. */
export const clusterSchema = z.object({
  id: z.string(),
  /** Absent in what the first release stored. */
  idVersion: z.optional(z.number()),
  kind: z.enum(['failure', 'rejection', 'abort', 'known-failure', 'flake', 'send-back']),
  /** A `check` is red because of the code, which is the agent's normal work; `setup` is the machine or the call. */
  nature: z.enum(['check', 'setup', 'other']),
  tool: z.string(),
  isShell: z.boolean(),
  /** The latest occurrence's. */
  command: z.string(),
  cwd: z.optional(z.string()),
  error: z.string(),
  /** The known failures of a check, or the one flaky test. */
  tests: z.optional(z.array(z.object({ file: z.string(), name: z.string() }))),
  /** More of the output, for the paths in it. */
  evidence: z.string(),
  /** Who refused. */
  by: z.string(),
  /** Hashes of the calls whose success would mean that it is gone. */
  attempts: z.array(z.number()),
  count: z.number(),
  /** Occurrences since the agent last worked on it. */
  streak: z.number(),
  /** The latest sessions that met it with no pass between them. For a send-back, the latest runs. */
  sessions: z.array(z.string()),
  /** It has earned a signal and a lesson. */
  ripe: z.boolean(),
  gone: z.boolean(),
  firstAt: z.number(),
  lastAt: z.number(),
  /** When it last failed, passed or found a remedy. */
  changedAt: z.number(),
  remedy: z.nullable(remedySchema),
});
export type Cluster = z.output<typeof clusterSchema>;

export const lessonSchema = z.extend(clusterSchema, {
  module: z.nullable(z.string()),
  /** How often it came back after it was retired. */
  recurrences: z.number(),
  /** No session has been told of it yet. */
  fresh: z.boolean(),
  /** The latest sessions that were told of it right after failing. */
  reminded: z.array(z.string()),
});
export type Lesson = z.output<typeof lessonSchema>;

/** What a session did after a failure. */
export const followUpSchema = z.object({
  id: z.string(),
  session: z.string(),
  at: z.number(),
  callsLeft: z.number(),
  commands: z.array(z.string()),
  files: z.array(z.string()),
  solved: z.boolean(),
});
export type FollowUp = z.output<typeof followUpSchema>;
