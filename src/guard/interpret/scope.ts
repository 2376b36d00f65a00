import path from 'node:path';
import type { ParsedScript, Function as ShellFunction } from 'unbash';
import { SCRATCH, UNKNOWN } from '../../shell/marks.ts';
import { resolveFrom } from '../../shell/words.ts';
import { type GuardContext, refuse } from '../verdict.ts';

const MAX_PATH_CHARS = 4096;
const MAX_DEPTH = 64;
const MAX_WORK = 400_000;
const CHARS_PER_WORK = 64;

/** What all scopes of one command share. */
interface Inspection {
  context: GuardContext;
  /** Inspects a substituted script and returns what it would print. An edit has none, and loads no parser. */
  substitute(script: ParsedScript, scope: Scope): string;
  work: number;
  /** How many files and folders have been looked through for losses. */
  walkedEntries: number;
  /** Paths that the command itself has made so far. */
  created: Set<string>;
  /** The text of files that it has written so far. */
  written: Map<string, string>;
  /** Scripts and functions that are being followed, so that a cycle ends. */
  following: Set<string>;
  /** Where it has moved files that may not be lost. */
  moved: Set<string>;
  /** It has applied a stash, so any file may by now hold changes that the disk does not show. */
  unstashed: boolean;
  /** Set while scripts are read as the user left them, to collect the paths that the user's own tests reset. */
  collectedResets?: Set<string>;
  /** Those paths. */
  usersResets?: (scope: Scope) => Set<string>;
  /** The agent has typed the user's check, so it may reset what that resets. */
  runsCheck?: boolean;
}

export type Machine =
  { kind: 'local' } | { kind: 'remote' } | { kind: 'container'; mounts: { host: string; inside: string }[] };

/** What one shell process would know at this point of the command. */
export interface Scope {
  inspection: Inspection;
  /** The text being walked, for positions in messages. */
  source: string;
  /** The project's script that is being followed; null within the command itself. */
  origin: string | null;
  machine: Machine;
  cwd: string;
  earlierDirs: string[];
  /** A child's tables inherit from its parent's, so that a fork costs nothing. */
  variables: Record<string, string[] | undefined>;
  functions: Record<string, ShellFunction | undefined>;
  /** `$0`, `$1` and so on. */
  parameters: string[];
  /** After a file was sourced that could not be read, any variable may be set. */
  unseenVariables: boolean;
  stopsOnError: boolean;
  depth: number;
}

export function startScope(context: GuardContext, given: Partial<Inspection> = {}): Scope {
  return {
    inspection: {
      context,
      substitute: () => UNKNOWN,
      work: 0,
      walkedEntries: 0,
      created: new Set(),
      written: new Map(),
      following: new Set(),
      moved: new Set(),
      unstashed: false,
      ...given,
    },
    source: '',
    origin: null,
    machine: { kind: 'local' },
    cwd: path.resolve(context.cwd),
    earlierDirs: [],
    variables: Object.create(null),
    functions: Object.create(null),
    parameters: ['bash'],
    unseenVariables: false,
    stopsOnError: false,
    depth: 0,
  };
}

export const isAgent = (scope: Scope): boolean => scope.inspection.context.as === 'agent';
export const isLocal = (scope: Scope): boolean => scope.machine.kind === 'local';

/** The agent has typed this step, as opposed to a script that it starts. */
export const isAgentsOwn = (scope: Scope): boolean => isAgent(scope) && scope.origin === null;

export function fork(scope: Scope, changes: Partial<Scope> = {}): Scope {
  if (scope.depth >= MAX_DEPTH) refuse('too-large', `${MAX_DEPTH} levels of nesting`);
  return {
    ...scope,
    variables: Object.create(scope.variables),
    functions: Object.create(scope.functions),
    earlierDirs: scope.earlierDirs.slice(-8),
    depth: scope.depth + 1,
    ...changes,
  };
}

/** A shell on another machine, of which nothing is known. */
export function onRemote(scope: Scope): Scope {
  return fork(scope, { machine: { kind: 'remote' }, cwd: '/home/user' });
}

/** Loops, functions and braces multiply a short command, so the work is bounded rather than the text alone. */
export function spend(scope: Scope, work: number): void {
  scope.inspection.work += work;
  if (scope.inspection.work > MAX_WORK) refuse('too-large', `${MAX_WORK} words, after expansion`);
}

export function spendOnText(scope: Scope, text: string): void {
  spend(scope, text.length / CHARS_PER_WORK);
}

/** Runs `visit` unless the script or function called `key` is already being followed. */
export function followOnce<T>(scope: Scope, key: string, visit: () => T): T | undefined {
  const { following } = scope.inspection;
  if (following.has(key)) return undefined;
  if (following.size >= MAX_DEPTH) refuse('too-large', `${MAX_DEPTH} levels of nesting`);
  following.add(key);
  const result = visit();
  following.delete(key);
  return result;
}

/** An absolute path. One that starts with unknown text stays as it is. */
export function resolveIn(scope: Scope, target: string): string {
  const absolute = resolveFrom(scope.cwd, target);
  // No system accepts a longer path, so nothing can happen to one.
  return absolute.length > MAX_PATH_CHARS && path.isAbsolute(absolute) ? SCRATCH : absolute;
}

/** Remembers a fact about the disk, or one for each `file`, for as long as one command is inspected. */
export function oncePerCommand<T>(find: (scope: Scope, file: string) => T): (scope: Scope, file?: string) => T {
  const found = new WeakMap<Inspection, Map<string, T>>();
  return (scope, file = '') => {
    const facts = found.get(scope.inspection) ?? new Map<string, T>();
    found.set(scope.inspection, facts);
    if (!facts.has(file)) facts.set(file, find(scope, file));
    return facts.get(file) as T;
  };
}
