import { beginTurn } from '../src/gate/always-on/begin-turn.ts';
import { remindAtPrompt } from '../src/gate/follow/remind.ts';
import { hearQuestion } from '../src/gate/person/hear-question.ts';
import { typedCommand } from '../src/gate/person/read-prompt.ts';
import { hasNews } from '../src/learn/lessons/markers.ts';
import { describeError } from '../src/system/errors.ts';
import { defineHook } from './support/define-hook.ts';

const joined = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join('\n\n');

export const main = defineHook(async (call) => {
  const { host, event, project, env } = call;
  const command = typedCommand(event.prompt ?? '');
  const obeyed = command && (await (await import('../scripts/typed-command.ts')).obeyPrompt(call, command));
  const aboutTurn = await beginTurn(project, host, event).catch(
    (error: unknown) => `realcheck: this turn is not gated. ${describeError(error)}`,
  );
  // Whatever fails here, the stop is gated, and meets the same fault.
  const aboutQuestion = await hearQuestion(project, host, event, env).catch(() => null);
  const left = remindAtPrompt(project, event, Boolean(aboutTurn));
  const lessons =
    hasNews(project) &&
    (await (await import('../src/learn/lessons/catch-up.ts')).lessonsAtPrompt(project, event.session, env));
  const text = joined(obeyed?.text, aboutQuestion, left?.text, lessons);
  const notice = joined(left?.notice, obeyed?.notice ?? aboutTurn) || undefined;
  if (text) return { kind: 'context', text, notice };
  return notice ? { kind: 'notice', text: notice } : null;
});
