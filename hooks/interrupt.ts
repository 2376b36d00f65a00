import { interruptSession } from '../src/gate/session.ts';
import { dropTurn } from '../src/gate/turn.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ event, project }) => {
  dropTurn(project, event.session);
  await interruptSession(project, event);
  return null;
});
