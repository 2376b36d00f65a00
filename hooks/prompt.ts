import { beginTurn } from '../src/gate/always-on/begin-turn.ts';
import { hasNews } from '../src/learn/lessons/markers.ts';
import { describeError } from '../src/system/errors.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ host, event, project, env }) => {
  const notice = await beginTurn(project, host, event).catch(
    (error: unknown) => `realcheck: this turn is not gated. ${describeError(error)}`,
  );
  const text =
    hasNews(project) &&
    (await (await import('../src/learn/lessons/catch-up.ts')).lessonsAtPrompt(project, event.session, env));
  if (text) return { kind: 'context', text, notice };
  return notice ? { kind: 'notice', text: notice } : null;
});
