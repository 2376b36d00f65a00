import type { Env } from '../project/paths.ts';

/** One call of a client as a reviewer. */
export interface ReviewerCall {
  /** A private folder that is deleted afterwards. The client starts in an empty folder directly inside it. */
  scratch: string;
  /** The text that replaces the client's own system prompt, and a file that holds it. */
  system: { text: string; file: string };
  /** Undefined leaves the choice to the client. */
  model: string | undefined;
  /** The transcript of the session whose work is read. */
  transcript: string | undefined;
  /** The project in which that session works. */
  project: string;
  userFolder: string;
  /** What the client prints for these arguments. Throws if it fails. */
  query(args: string[]): Promise<string>;
}

export interface ReviewerStart {
  args: string[];
  env?: Env;
  /** Files to write first, by path in `scratch`. */
  files?: Record<string, string>;
  /** The user's files that hold a login, by the path in `scratch` at which the client is to find each. */
  logins?: Record<string, string>;
}

/**
 * How to start a host's client with the user's login and nothing else: no tools, hooks, MCP servers, skills or
 * instructions. It reads the prompt from stdin, and prints what its `Client` can read.
 */
export type Reviewer = (call: ReviewerCall) => Promise<ReviewerStart>;

/** In one word, so that no name can be taken for a flag. */
export function modelFlag(model: string | undefined): string[] {
  return model ? [`--model=${model}`] : [];
}
