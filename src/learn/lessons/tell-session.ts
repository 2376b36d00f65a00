import fs from 'node:fs';
import { busHome } from '../../project/events/record.ts';
import type { Env, Project } from '../../project/paths.ts';
import { describeError } from '../../system/errors.ts';
import { writeFully } from '../../system/stdio.ts';
import { settleAsks } from '../capture/asks.ts';
import { isLoopEnabled, kickOverduePass } from '../schedule.ts';
import { activeLessons, learnAndTell } from './catch-up.ts';
import { renderLessons } from './lesson-text.ts';
import { loadMemory } from './memory.ts';

/** Learning must never cost a hook the rest of its reply. */
async function orNothing(work: () => string | null | Promise<string | null>): Promise<string | null> {
  try {
    return await work();
  } catch (error) {
    writeFully(2, `realcheck: lessons are not up to date: ${describeError(error)}\n`);
    return null;
  }
}

/** Every active lesson that fits. It also starts a pass if one is overdue. */
export async function lessonsAtSessionStart(project: Project, session: string, env: Env): Promise<string | null> {
  const home = busHome(project, env);
  if (!fs.existsSync(home)) return null;
  let text: string | null | undefined;
  await orNothing(async () => {
    settleAsks(project, session);
    text = await learnAndTell(project, env, (active) => active);
    if (isLoopEnabled(env)) kickOverduePass(project, home, Date.now());
    return text;
  });
  if (text !== undefined || !isLoopEnabled(env)) return text ?? null;
  // On a full or read-only disk, what was learned before can still be told.
  return orNothing(() => renderLessons(activeLessons(loadMemory(home), Date.now())));
}

/** The lessons that no session has been told yet. */
export function lessonsAtPrompt(project: Project, session: string, env: Env): Promise<string | null> {
  return orNothing(() => {
    settleAsks(project, session);
    return learnAndTell(project, env, (active) => active.filter(({ fresh }) => fresh));
  });
}
