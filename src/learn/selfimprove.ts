import path from 'node:path';
import { type RowVisitor, readBus } from '../project/events/read.ts';
import { ensureStateDir, type Project } from '../project/paths.ts';
import { DAY, MINUTE } from '../system/duration.ts';
import { withLock } from '../system/lock.ts';
import { tallyRow } from './cluster/cluster.ts';
import { strongest, Tally } from './cluster/tally.ts';
import { isActive } from './lessons/active.ts';
import { type LessonView, viewOf } from './lessons/lesson-view.ts';
import { syncInstalledMarkers } from './lessons/markers.ts';
import { loadMemory, type Memory, updateMemory } from './lessons/memory.ts';
import { emit, MAX_SIGNALS } from './lessons/signals.ts';
import { admit, teach, type Verified, verifyLessons } from './lessons/update-lessons.ts';
import { clearKick, journal } from './schedule.ts';
import type { Lesson } from './types.ts';

const KNOWN_TYPE = /^(?:(?:agent|gate|run|ship)\.|(?:approval|rejection|abort)$)/;

interface PassRequest {
  project: Project;
  home: string;
  windowMs: number;
  dryRun: boolean;
  now: number;
}

interface RowCounts {
  /** Rows in the window, and rows that could not be understood. */
  events: number;
  skipped: number;
  failures: number;
  rejections: number;
}

export interface PassReport extends RowCounts, Verified {
  at: string;
  since: string;
  dryRun: boolean;
  clusters: number;
  /** What this pass added. */
  signals: LessonView[];
  lessons: LessonView[];
}

/** OBSERVE: streams the rows of the window. A row dated far ahead is skipped: no later success could retire its lesson. */
function observe(home: string, since: number, now: number, tally: Tally): RowCounts {
  const counts = { events: 0, skipped: 0, failures: 0, rejections: 0 };
  const visit: RowVisitor = (row, time) => {
    if (time < since) return;
    const isUnderstood = KNOWN_TYPE.test(row.type) && time < now + DAY;
    counts[isUnderstood ? 'events' : 'skipped']++;
    const kind = isUnderstood && tallyRow(tally, row, time);
    if (kind === 'failure') counts.failures++;
    if (kind === 'rejection') counts.rejections++;
  };
  const { skipped } = readBus(home, visit, { since });
  return { ...counts, skipped: counts.skipped + skipped };
}

async function runStages({ project, home, windowMs, dryRun, now }: PassRequest): Promise<PassReport> {
  const since = Math.max(0, now - windowMs);
  const tally = new Tally(project.root, loadMemory(home).lessons);
  const observed = observe(home, since, now, tally);

  const ripe = strongest(tally, MAX_SIGNALS).filter((each) => each.ripe);
  const drafts = await teach(project, ripe);
  const view = (lesson: Lesson): LessonView => viewOf(lesson, project.root, now);
  const signals = emit(home, drafts.map(view), dryRun);

  const learn = async (memory: Memory) => {
    const verified = verifyLessons(memory.lessons, tally.clusters, now);
    const added = admit(home, memory, ripe, now).flatMap(({ id }) => drafts.filter((draft) => draft.id === id));
    memory.lessons.push(...added);
    if (!dryRun) syncInstalledMarkers(project, home, memory, now);
    return { lessons: added.filter((lesson) => isActive(lesson, now)).map(view), ...verified };
  };
  const learned = await (dryRun ? learn(loadMemory(home)) : updateMemory(home, learn));

  const clusters = [...tally.clusters.values()].filter(({ count }) => count > 0).length;
  const counts = { at: new Date(now).toISOString(), since: new Date(since).toISOString(), ...observed, clusters };
  const entry = { ...counts, ...learned, signals: signals.length, lessons: learned.lessons.map(({ id }) => id) };
  if (!dryRun) journal(home, entry);
  return { ...counts, dryRun, signals, ...learned };
}

/** One pass of the loop. A dry run takes no lock, since it must write nothing. */
export async function runPass(request: PassRequest): Promise<PassReport> {
  const { project, home, dryRun } = request;
  if (dryRun) return runStages(request);
  if (home === project.dir) ensureStateDir(project);
  const report = await withLock(path.join(home, 'selfimprove.lock'), 2 * MINUTE, () => runStages(request));
  clearKick(home);
  return report;
}
