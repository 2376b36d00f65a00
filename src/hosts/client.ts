import { fieldsOf } from './event.ts';

/** Tokens read (cached ones included) and written, and the price where the client works one out. */
export interface Spend {
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
}

export interface Failure {
  /**
   * `login`: no credentials, or refused ones. `model`: no such model. `budget`: the user's own spending cap.
   * `api`: a usage limit or any other error from the model's side, which waiting may cure.
   */
  kind: 'login' | 'model' | 'budget' | 'api';
  message: string;
}

/** What a line of a headless client's output says, in terms that are the same on every host. */
export type ClientEvent =
  | { kind: 'session'; id: string }
  | { kind: 'tool'; text: string }
  /** `partial` text continues the message before it. */
  | { kind: 'message'; text: string; partial?: boolean }
  /** Trouble that the client is dealing with by itself. */
  | { kind: 'retry'; text: string }
  | { kind: 'spend'; spend: Spend }
  | { kind: 'limit'; resetsAt: number }
  | { kind: 'failure'; failure: Failure };

/** One line of its output, parsed. */
export type Line = Record<string, unknown>;

interface Permission {
  args: string[];
  /** Any of these among the user's arguments takes its place. */
  replacedBy: string[];
}

/** What a host does differently when it is driven from outside. Its program has the host's name and reads the prompt from stdin. */
export interface Client {
  npmPackage: string;
  loginFix: string;
  /** The least that lets the agent edit files and run commands. */
  permissions: Permission[];
  /** Flags that would take the session, its folder or its output away from the driver. */
  reservedFlags: string[];
  /** Whether a new session takes the id that it is given. */
  acceptsSessionId: boolean;
  /** Whether `spend` covers the whole session, or only this start of the client. */
  spendIsCumulative: boolean;
  args(session: { id: string; resume: boolean }, extra: string[]): string[];
  readLine(line: Line): ClientEvent[];
  /** A failure that only the exit code names. */
  failureOfExit?(code: number): Failure['kind'] | undefined;
}

export function countOf(value: unknown): number {
  return typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0;
}

/** The spend of a client that counts `input_tokens` and `output_tokens`, and works out no price. */
export function tokensSpent(usage: unknown): ClientEvent {
  const { input_tokens: input, output_tokens: output } = fieldsOf(usage);
  return { kind: 'spend', spend: { inputTokens: countOf(input), outputTokens: countOf(output), costUsd: null } };
}

/** A tool call in a few words: the command, or the tool and what it works on. */
export function toolEvent(name: unknown, input: Record<string, unknown>): ClientEvent {
  if (typeof input.command === 'string') return { kind: 'tool', text: `$ ${input.command}` };
  const words = [name, input.file_path ?? input.pattern ?? input.description];
  return { kind: 'tool', text: words.filter((word) => typeof word === 'string').join(' ') };
}

/** A `readLine` from a reader for each `type` of line. Lines of other types say nothing. */
export function byType(readers: Record<string, (line: Line) => ClientEvent[]>): Client['readLine'] {
  const known = new Map<unknown, Client['readLine']>(Object.entries(readers));
  return (line) => known.get(line.type)?.(line) ?? [];
}
