import { shellQuote } from '../store/shell-quote.ts';
import { TYPED } from './shell/marks.ts';
import { startScope } from './shell/scope.ts';
import { inspectScript } from './shell/walk.ts';
import { type GuardContext, type Verdict, verdictOf } from './verdict.ts';

export type { GuardContext, Verdict };

/** Judges a shell command by reading it and the files it names. Nothing of it is run. */
export function classifyCommand(command: string, context: GuardContext): Verdict {
  if (context.allow.some((allowed) => allowed.trim() === command.trim())) return { allowed: true };
  const text = context.powershell ? `pwsh -Command ${shellQuote(command)}` : command;
  return verdictOf(() => inspectScript(text, startScope(context), context.takesTyping ? TYPED : undefined));
}
