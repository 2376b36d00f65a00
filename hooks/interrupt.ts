import { dropTurn } from '../src/gate/always-on/turn.ts';
import { interruptSession } from '../src/gate/session.ts';
import { settleAsks } from '../src/learn/capture/asks.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ event, project }) => {
  dropTurn(project, event.session);
  await interruptSession(project, event);
  settleAsks(project, event.session);
  return null;
});
