import { TYPED } from '../shell/marks.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { type Scope, startScope } from './interpret/scope.ts';
import { inspectScript } from './interpret/walk.ts';
import { type GuardContext, type Verdict, verdictOf } from './verdict.ts';

export type { GuardContext, Verdict };

/** Judges a shell command by reading it and the files it names. Nothing of it is run. */
export function classifyCommand(command: string, context: GuardContext): Verdict {
  if (context.allow.some((allowed) => allowed.trim() === command.trim())) return { allowed: true };
  const text = context.powershell ? `pwsh -Command ${shellQuote(command)}` : command;
  const inspect = (more: Partial<Scope['inspection']>): Verdict => {
    const scope = startScope(context);
    Object.assign(scope.inspection, more);
    return verdictOf(() => inspectScript(text, scope, context.takesTyping ? TYPED : undefined));
  };
  const { check } = context;
  const runsCheck = check !== undefined && command.includes(check.command.trim());
  let resets: Set<string> | undefined;
  const usersResets = (): Set<string> => {
    if (!resets) {
      resets = new Set();
      inspect({ collectedResets: resets });
      if (runsCheck) {
        const scope = startScope({ ...context, as: 'check', cwd: check.cwd });
        scope.inspection.collectedResets = resets;
        verdictOf(() => inspectScript(check.command, scope));
      }
    }
    return resets;
  };
  return inspect({ usersResets, runsCheck });
}
