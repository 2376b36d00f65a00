import fs from 'node:fs';
import { type RowVisitor, readBus } from '../../project/events/read.ts';
import { busHome, redactFields } from '../../project/events/record.ts';
import type { Env, Project } from '../../project/paths.ts';
import { DAY } from '../../system/duration.ts';
import { describeError } from '../../system/errors.ts';
import { writeFully } from '../../system/stdio.ts';
import { settleAsks } from '../capture/asks.ts';
import { tallyRow } from '../cluster/cluster.ts';
import { Tally } from '../cluster/tally.ts';
import { isLoopEnabled, kickOverduePass } from '../schedule.ts';
import type { Lesson } from '../types.ts';
import { bestFirst, isActive, isOpen } from './active.ts';
import { forgetEditedTests } from './edited-tests.ts';
import { renderLessons } from './lesson-text.ts';
import { type LessonView, viewOf } from './lesson-view.ts';
import { syncMarkers } from './markers.ts';
import { loadMemory, type Memory, updateMemory } from './memory.ts';
import { admit, teach, verifyLessons } from './update-lessons.ts';

const RECENT_KEPT = 30;
const RECENT_MS = 7 * DAY;
/** How much of the bus's end a hook reads. Rows before that are left to the next pass. */
const CATCH_UP_BYTES = 48 * 1024;

/** The memory's tally, with the rows added since a hook last read the bus. It moves the memory's cursor past them. */
export function tallyNewRows(root: string, home: string, memory: Memory, now: number): Tally {
  let tally = new Tally(root, memory.lessons, memory.recent, memory.followUps);
  const onRestart = (): void => {
    tally = new Tally(root, memory.lessons);
  };
  const visit: RowVisitor = (row, time) => Math.abs(now - time) < DAY && tallyRow(tally, row, time);
  memory.cursor = readBus(home, visit, { after: memory.cursor, maxBytes: CATCH_UP_BYTES, onRestart }).cursor;
  return tally;
}

async function catchUp(project: Project, home: string, memory: Memory, now: number): Promise<Tally> {
  const counted = new Map(memory.recent.map(({ id, changedAt }) => [id, changedAt]));
  const tally = tallyNewRows(project.root, home, memory, now);
  const recent = [...tally.clusters.values()]
    .filter(({ lastAt }) => lastAt > now - RECENT_MS)
    .sort((a, b) => b.lastAt - a.lastAt)
    .slice(0, RECENT_KEPT);
  verifyLessons(memory.lessons, tally.clusters, now);
  const added = await teach(project, admit(home, memory, recent, now));
  memory.lessons.push(...added);
  forgetEditedTests(memory.lessons, project.root);
  // A row written by hand may hold a secret. An unchanged cluster was redacted when it was stored.
  memory.recent = recent.map((each) => (counted.get(each.id) === each.changedAt ? each : redactFields(each)));
  const followUps = [...tally.followUps.values()].flat().filter((followUp) => isOpen(followUp, now));
  memory.followUps = redactFields(followUps.slice(-RECENT_KEPT));
  return tally;
}

/** Active lessons first, in the order in which the model would get them. It writes nothing. */
export function listLessons(home: string, root: string, now: number): LessonView[] {
  const memory = loadMemory(home);
  verifyLessons(memory.lessons, tallyNewRows(root, home, memory, now).clusters, now);
  forgetEditedTests(memory.lessons, root);
  return bestFirst(memory.lessons, now).map((lesson) => viewOf(lesson, root, now));
}

/** No agent is told both to leave a known failure and to fix it. */
function activeLessons(memory: Memory, now: number): Lesson[] {
  const active = bestFirst(memory.lessons, now).filter((lesson) => isActive(lesson, now));
  const titles = active.flatMap(({ tests = [] }) => tests.flatMap(({ name }) => name.split(/ > |::/).at(-1) || []));
  return active.filter(({ nature, error }) => nature !== 'check' || !titles.some((title) => error.includes(title)));
}

/** Learns from the rows added since the last hook, and returns the text of the active lessons that `choose` picks. */
export async function learnAndTell(
  project: Project,
  env: Env,
  choose: (active: Lesson[], tally: Tally) => Lesson[],
): Promise<string | null> {
  const now = Date.now();
  if (!isLoopEnabled(env)) {
    syncMarkers(project, null, now);
    return null;
  }
  const home = busHome(project, env);
  return updateMemory(home, async (memory) => {
    const tally = await catchUp(project, home, memory, now);
    const chosen = choose(activeLessons(memory, now), tally);
    for (const lesson of chosen) lesson.fresh = false;
    syncMarkers(project, memory, now);
    return renderLessons(chosen);
  });
}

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
