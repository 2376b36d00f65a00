import { TYPED } from '../shell/marks.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { startScope } from './interpret/scope.ts';
import { inspectScript, substitute } from './interpret/walk.ts';
import { type GuardContext, type Verdict, verdictOf } from './verdict.ts';

/** Judges a shell command by reading it and the files it names. Nothing of it is run. */
export function classifyCommand(command: string, context: GuardContext): Verdict {
  if (context.allow.some((allowed) => allowed.trim() === command.trim())) return { allowed: true };
  const text = context.powershell ? `pwsh -Command ${shellQuote(command)}` : command;
  const stdin = context.takesTyping ? TYPED : undefined;
  const { check } = context;
  const runsCheck = check !== undefined && command.includes(check.command.trim());
  let resets: Set<string> | undefined;
  const usersResets = (): Set<string> => {
    if (!resets) {
      resets = new Set();
      const collecting = { substitute, collectedResets: resets };
      verdictOf(() => inspectScript(text, startScope(context, collecting), stdin));
      if (runsCheck)
        verdictOf(() =>
          inspectScript(check.command, startScope({ ...context, as: 'check', cwd: check.cwd }, collecting)),
        );
    }
    return resets;
  };
  return verdictOf(() => inspectScript(text, startScope(context, { substitute, usersResets, runsCheck }), stdin));
}
