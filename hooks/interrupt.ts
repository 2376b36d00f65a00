import { endTurn } from '../src/gate/always-on/turn.ts';
import { interruptSession } from '../src/gate/session.ts';
import { settleAsks } from '../src/learn/capture/asks.ts';
import { defineHook } from './support/define-hook.ts';

export const main = defineHook(async ({ event, project }) => {
  // After an API error the turn stays pinned, so that the next stop checks its edits. At the session's end, a turn
  // with edits gets a run, to be on record as not verified.
  if (event.endsSession) endTurn(project, event.session);
  await interruptSession(project, event);
  settleAsks(project, event.session);
  return null;
});
