import { interruptSession } from '../src/gate/session.ts';
import { dropTurn } from '../src/gate/turn.ts';
import { settleAsks } from '../src/learn/asks.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ event, project }) => {
  dropTurn(project, event.session);
  await interruptSession(project, event);
  settleAsks(project, event.session);
  return null;
});
