import type { Env } from '../project/paths.ts';
import { REASONS, type Rule } from './rules.ts';

/** What a run knows of its files, each named by its real, absolute path. */
export interface RunHistory {
  /** The file was not there before the run, and no person has changed it. */
  made(file: string): boolean;
  /** Whose uncommitted changes a tracked file holds. */
  authorOfChanges(file: string): 'agent' | 'unsure' | 'others';
  /** A script or manifest as the user left it at arming. Undefined if there was none. */
  usersText(file: string): string | undefined;
}

export interface GuardContext {
  as: 'check' | 'agent';
  cwd: string;
  root: string;
  env: Env;
  /** Exact commands that the user allows. */
  allow: string[];
  /** Without it, every file counts as there before, and every uncommitted change as a person's. */
  run?: RunHistory;
  /** The run's check, as the user gave it. */
  check?: { command: string; cwd: string };
  /** The command is PowerShell's. */
  powershell?: boolean;
  /** The agent can go on typing into the command, and no hook will see that. */
  takesTyping?: boolean;
}

export type Verdict = { allowed: true } | { allowed: false; rule: string; reason: string };

/** Ends an inspection at its first finding, however deep that lies. Its cause is the rule. */
class Refusal extends Error {}

const SUBJECT_CHARS = 160;

/** Text from a command, on one line and short enough for a message. */
export function brief(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').replace(/\p{Co}/gu, '…');
  // A word that is cut in two might be a secret that redaction no longer recognises.
  return line.length > SUBJECT_CHARS ? `${line.slice(0, line.lastIndexOf(' ', SUBJECT_CHARS) + 1)}…` : line;
}

/** `subject` is the path or command at fault; `origin` names the script that holds it. */
export function refuse(rule: Rule, subject: string, origin: string | null = null): never {
  const place = origin === null ? '' : ` (in ${brief(origin)})`;
  const isQuoted = rule !== 'too-large' && rule !== 'unparsable';
  throw new Refusal(REASONS[rule](isQuoted ? `\`${brief(subject)}\`${place}` : brief(subject)), { cause: rule });
}

export function verdictOf(inspect: () => void): Verdict {
  try {
    inspect();
    return { allowed: true };
  } catch (error) {
    if (error instanceof Refusal) return { allowed: false, rule: String(error.cause), reason: error.message };
    throw error;
  }
}
