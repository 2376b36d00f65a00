import type { Env } from '../project/paths.ts';
import { HOUR } from '../system/duration.ts';
import type { Client } from './client.ts';
import type { HookEvent, Payload, ToolResult } from './event.ts';
import type { Obstacles } from './obstacles.ts';
import type { Reviewer } from './reviewer.ts';

/** The timeout of the Stop hook's entry. It never changes, because Codex ties its trust to the entry. */
export const STOP_HOOK_TIMEOUT_MS: number = 24 * HOUR;

/** The fields of one entry in a host's hook settings. */
export interface HookHandler {
  type: 'command';
  command: string;
  name?: string;
  timeout?: number;
  statusMessage?: string;
}

/** A person's prompt starts a turn or joins a running one. Any other is an agent's. */
export type PromptOrigin = 'new-turn' | 'mid-turn' | 'agent';

/** All that realcheck knows of one host. Paths are relative to the project, with `/`. */
export interface Host {
  title: string;
  /** Its folder in a project. */
  folder: string;
  userFolder(home: string, env: Env): string;
  /** Files that show, as its folder does, that a project uses it. */
  signs: string[];
  settingsFile: string;
  /** Where `settingsFile` belongs to one machine: the file that a team commits. */
  sharedSettingsFile?: string;
  /** For a host that can be started so that it leaves `settingsFile` out. */
  skippedSettingsHint?: string;
  accepts: { comments: boolean; bom: boolean };
  /** It reads the first of these that exists. */
  instructionFiles: string[];
  newInstructionFile: string;
  skillsFolder: string;

  /** Its name for each event, and the file in `hooks/` that serves it. */
  events: Record<string, string>;
  /** The shell word for the folder in which the search for the launcher starts. */
  startFolder: string;
  /** Its entries find the launcher from any linked worktree. Not for a host whose user would have to trust them anew. */
  reachesMainWorktree?: boolean;
  /** The entry that runs a POSIX shell script for an event. */
  handler(script: string, event: string): Pick<HookHandler, 'command' | 'name'>;
  timeoutUnitMs: number;
  /** It shows an entry's `statusMessage` while the hook runs. */
  showsStatus?: boolean;
  /** It ties its trust to an entry's fields, so an installed entry stays as it is. */
  trustsEntries?: boolean;
  /** How long the prompt's hook may take, where its entry sets no timeout. An approval runs the check there. */
  promptTimeoutMs?: number;
  /** The program to which it hands an entry's command after `-c`. */
  shell(env: Env): string;
  /** The tool hooks that need Node with no run live: always, or when the payload matches a shell pattern. */
  needsNodeWhenIdle?: Partial<Record<'pre-tool' | 'post-tool', true | string>>;
  /** Set if it can load this package as a plugin: the variable in which a hook finds its session. */
  pluginSessionVariable?: string;

  editTools: string[];
  /** Null for a payload that is not this host's. */
  readEvent(payload: Payload): HookEvent | null;
  /** Asked only of a prompt that would count if a person had sent it. */
  promptOrigin(event: HookEvent, env: Env): Promise<PromptOrigin>;
  /** For a host whose payload lacks part of a call's result. */
  completeResult?(event: HookEvent, result: ToolResult): ToolResult;
  /** For a host that does not take a `permissionDecision`. */
  denial?(reason: string): object;
  /** Keeps a prompt's `@name` from attaching that file. */
  escapePrompt?(text: string): string;
  /** The same for a host that pastes a hook's context into the prompt. */
  escapeContext?(text: string): string;
  /** In the agent's shell: its session, null where that is unknown, or undefined outside this host. */
  callingSession(env: Env): string | null | undefined;
  /** The client's process, where hooks and the shell are told it. */
  clientPid?(env: Env): number | undefined;
  /** For a host that re-reads its settings mid-session: whether the changed file would silence the Stop hook. */
  silencesHooks?(event: HookEvent, env: Env): boolean;
  /** For a host whose shell has no session id: the tool input that passes it on. */
  passSession?(event: HookEvent): Record<string, unknown> | undefined;

  /** The variables that it sets or reads, which a check does not get. */
  ownVariables: RegExp;
  /** Keys for its model, under names that a project may use too. */
  modelKeys: string[];
  /** Those that tell a process which session it runs in. */
  sessionVariables: string[];
  /** The one in which it names the project's folder. */
  projectVariable?: string;
  /** Whether `env` comes from a client that copies the nearest `.env` into its environment. */
  loadsDotenv?(env: Env): boolean;

  /** The JSON files in `folder` and `userFolder` that hold its hooks and their switches. */
  hookFiles: string[];
  /** Its other files there that decide whether hooks run, each with a reader of the part that does. */
  trustFiles?: Record<string, (text: string) => string>;
  /** The settings, as `key.inner VALUE`, that stop hooks from loading, blocking or finding their runtime. */
  hookSwitches?: RegExp;
  /** Whether it would ignore a whole hook file that holds these settings. */
  rejectsSettings?(settings: Record<string, unknown>): boolean;
  /** The arguments with which its own program switches hooks off. */
  disablingCommand: RegExp;
  /** Where its agent keeps plans and memory, relative to HOME. */
  agentNotes: RegExp;

  /** Only `doctor`, `init`, `run` and the review need these, so no other hook loads them. */
  loadObstacles(): Promise<Obstacles>;
  loadClient(): Promise<Client>;
  /** Absent if its client's tools cannot be turned off. */
  loadReviewer?(): Promise<Reviewer>;
}
