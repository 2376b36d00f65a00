import path from 'node:path';
import * as z from 'zod/mini';
import { cursorSchema } from '../../project/events/read.ts';
import { defineFormat, readUnlessDamaged, writeStored } from '../../project/formats/stored.ts';
import { SECOND } from '../../system/duration.ts';
import { withLock } from '../../system/lock.ts';
import { clusterSchema, followUpSchema, lessonSchema } from '../types.ts';

const LOCK_WAIT_MS = 5 * SECOND;

const memorySchema = z.object({
  lessons: z.array(lessonSchema),
  /** How far the hooks have read the bus, and what they have counted up to there. */
  cursor: z.nullable(cursorSchema),
  recent: z.array(clusterSchema),
  followUps: z.array(followUpSchema),
});
export type Memory = z.output<typeof memorySchema>;

const memoryFormat = defineFormat(memorySchema);

/** A damaged file counts as empty: the bus holds what is needed to learn it again. */
export function loadMemory(home: string): Memory {
  const empty = { lessons: [], cursor: null, recent: [], followUps: [] };
  return readUnlessDamaged(path.join(home, 'lessons.json'), memoryFormat) ?? empty;
}

/** Lets `change` alter the memory in place, under its lock, and stores it if it differs. */
export function updateMemory<Result>(home: string, change: (memory: Memory) => Promise<Result>): Promise<Result> {
  return withLock(path.join(home, 'lessons.lock'), LOCK_WAIT_MS, async () => {
    const memory = loadMemory(home);
    const before = JSON.stringify(memory);
    const result = await change(memory);
    if (JSON.stringify(memory) !== before) writeStored(path.join(home, 'lessons.json'), memoryFormat, memory);
    return result;
  });
}
