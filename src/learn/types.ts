/** This many occurrences earn a lesson. */
export const REPEATS = 3;
/** How much of a failure's output is stored. */
export const ERROR_CHARS = 800;
/** Raise it when a change to the ranking of lines gives failures other ids. */
export const ID_VERSION = 2;

export interface Remedy {
  /** Another command worked `instead`; a command run `first` cured it; or an `edit` of these files did. */
  how: 'instead' | 'first' | 'edit';
  text: string;
  times: number;
}

/** The occurrences of one cause. Times are milliseconds since the epoch. */
export interface Cluster {
  id: string;
  /** Absent in what the first release stored. */
  idVersion?: number;
  kind: 'failure' | 'rejection' | 'abort';
  /** A `check` is red because of the code, which is the agent's normal work; `setup` is the machine or the call. */
  nature: 'check' | 'setup' | 'other';
  tool: string;
  isShell: boolean;
  /** The latest occurrence's. */
  command: string;
  cwd?: string;
  error: string;
  /** More of the output, for the paths in it. */
  evidence: string;
  /** Who refused. */
  by: string;
  /** Hashes of the calls whose success would mean that it is gone. */
  attempts: number[];
  count: number;
  /** Occurrences since the agent last worked on it. */
  streak: number;
  /** The latest sessions that met it with no pass between them. */
  sessions: string[];
  /** It has earned a signal and a lesson. */
  ripe: boolean;
  gone: boolean;
  firstAt: number;
  lastAt: number;
  /** When it last failed, passed or found a remedy. */
  changedAt: number;
  remedy: Remedy | null;
}

export interface Lesson extends Cluster {
  module: string | null;
  /** How often it came back after it was retired. */
  recurrences: number;
  /** No session has been told of it yet. */
  fresh: boolean;
  /** The latest sessions that were told of it right after failing. */
  reminded: string[];
}

/** What a session did after a failure. */
export interface FollowUp {
  id: string;
  session: string;
  at: number;
  callsLeft: number;
  commands: string[];
  files: string[];
  solved: boolean;
}

export function blankCluster(): Cluster {
  return {
    id: '',
    kind: 'failure',
    nature: 'other',
    tool: '',
    isShell: true,
    command: '',
    cwd: undefined,
    error: '',
    evidence: '',
    by: '',
    attempts: [],
    count: 0,
    streak: 0,
    sessions: [],
    ripe: false,
    gone: false,
    firstAt: 0,
    lastAt: 0,
    changedAt: 0,
    remedy: null,
  };
}
