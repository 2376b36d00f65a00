import path from 'node:path';
import * as z from 'zod/mini';
import { defineFormat, readUnlessDamaged, writeStored } from '../../project/formats/stored.ts';
import type { Project } from '../../project/paths.ts';
import { UsageError } from '../../system/errors.ts';
import { isSameReason } from '../cluster/reasons.ts';
import { isQuoted, type Quote } from '../cluster/signature.ts';
import type { Cluster } from '../types.ts';
import { syncInstalledMarkers } from './markers.ts';
import { loadMemory, type Memory, updateMemory } from './memory.ts';
import { readSignal } from './signals.ts';

// The dropped ids are kept apart from the memory, because they cannot be learned again.

const droppedFormat = defineFormat(z.object({ ids: z.array(z.string()) }));
const droppedFile = (home: string): string => path.join(home, 'lessons-dropped.json');
const droppedIds = (home: string): string[] => readUnlessDamaged(droppedFile(home), droppedFormat)?.ids ?? [];

/** A dropped lesson is known by its quote too, since the id of its failure can change with a release. */
export function withoutDropped(home: string, { recent }: Memory, clusters: Cluster[]): Cluster[] {
  const ids = droppedIds(home);
  const quotes = ids.flatMap(
    (id) =>
      recent.find((each) => each.id === id) ??
      readSignal(home, 'failure', id) ??
      readSignal(home, 'send-back', id) ??
      [],
  );
  const isLike = (quote: Quote, { kind, command, error, evidence }: Cluster): boolean =>
    kind === 'send-back' ? isSameReason(quote.error, error) : isQuoted(quote, command, evidence);
  return clusters.filter((cluster) => !ids.includes(cluster.id) && !quotes.some((quote) => isLike(quote, cluster)));
}

/** Drops the lesson whose id starts with `prefix`, for good, and returns its id. */
export async function dropLesson(project: Project, home: string, prefix: string): Promise<string> {
  const known = new Set([...loadMemory(home).lessons.map(({ id }) => id), ...droppedIds(home)]);
  const [id, other] = [...known].filter((each) => prefix !== '' && each.startsWith(prefix));
  if (!id) throw new UsageError(`No lesson has the id "${prefix}". Run "realcheck lessons" for the ids.`);
  if (other) throw new UsageError(`More than one lesson's id starts with "${prefix}". Give the whole id.`);
  await updateMemory(home, async (memory) => {
    writeStored(droppedFile(home), droppedFormat, { ids: [...new Set([...droppedIds(home), id])] });
    memory.lessons = memory.lessons.filter((lesson) => lesson.id !== id);
    syncInstalledMarkers(project, home, memory, Date.now());
  });
  return id;
}
