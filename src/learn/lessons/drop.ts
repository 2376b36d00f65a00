import type { Project } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { syncInstalledMarkers } from './markers.ts';
import { droppedIds, loadMemory, markDropped, updateMemory } from './memory.ts';

/** Drops the lesson whose id starts with `prefix`, for good, and returns its id. */
export async function dropLesson(project: Project, home: string, prefix: string): Promise<string> {
  const dropped = droppedIds(home);
  const known = new Set([...loadMemory(home).lessons.map(({ id }) => id), ...dropped]);
  const [id, other] = [...known].filter((each) => prefix !== '' && each.startsWith(prefix));
  if (!id) throw new UsageError(`No lesson has the id "${prefix}". Run "realcheck lessons" for the ids.`);
  if (other) throw new UsageError(`More than one lesson's id starts with "${prefix}". Give the whole id.`);
  await updateMemory(home, async (memory) => {
    if (!dropped.includes(id)) markDropped(home, id);
    memory.lessons = memory.lessons.filter((lesson) => lesson.id !== id);
    syncInstalledMarkers(project, home, memory, Date.now());
  });
  return id;
}
