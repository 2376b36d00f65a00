import { TYPED } from '../shell/marks.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { oncePerCommand, startScope } from './interpret/scope.ts';
import { inspectScript, substitute } from './interpret/walk.ts';
import { type GuardContext, type Verdict, verdictOf } from './verdict.ts';

/** Judges a shell command by reading it and the files it names. Nothing of it is run. */
export function classifyCommand(command: string, context: GuardContext): Verdict {
  if (context.allow.some((allowed) => allowed.trim() === command.trim())) return { allowed: true };
  const text = context.powershell ? `pwsh -Command ${shellQuote(command)}` : command;
  const stdin = context.takesTyping ? TYPED : undefined;
  const { check } = context;
  const runsCheck = check !== undefined && command.includes(check.command.trim());
  const findResets = (): Set<string> => {
    const collecting = { substitute, collectedResets: new Set<string>() };
    verdictOf(() => inspectScript(text, startScope(context, collecting), stdin));
    const asCheck = runsCheck && startScope({ ...context, as: 'check', cwd: check.cwd }, collecting);
    if (asCheck) verdictOf(() => inspectScript(check.command, asCheck));
    return collecting.collectedResets;
  };
  const scope = startScope(context, { substitute, usersResets: oncePerCommand(findResets), runsCheck });
  return verdictOf(() => inspectScript(text, scope, stdin));
}
