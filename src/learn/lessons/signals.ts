import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { defineFormat, readDerived } from '../../project/formats/stored.ts';
import { listDir, pruneDir, readText, writeAtomic } from '../../system/files.ts';
import type { Quote } from '../cluster/signature.ts';
import type { LessonView } from './lesson-view.ts';

/** The most that one pass emits. */
export const MAX_SIGNALS = 500;
const SIGNALS_KEPT = 2000;
/** Only these fields are read back. */
const signalFormat = defineFormat(z.object({ command: z.string(), error: z.string() }));

export function countSignals(home: string): number {
  return listDir(path.join(home, 'signals')).filter((name) => !/^\.|\.tmp$/.test(name)).length;
}

export function readSignal(home: string, kind: LessonView['kind'], id: string): Quote | null {
  return readDerived(path.join(home, 'signals', `${kind}-${id}.json`), signalFormat);
}

/** EMIT: one file for each cause, named by it, so a second pass adds none. Returns the signals that are new. */
export function emit(home: string, signals: LessonView[], dryRun: boolean): LessonView[] {
  const dir = path.join(home, 'signals');
  const fileOf = ({ kind, id }: LessonView): string => path.join(dir, `${kind}-${id}.json`);
  const added = signals.filter((signal) => !fs.existsSync(fileOf(signal)));
  if (dryRun) return added;
  for (const signal of signals) {
    const text = `${JSON.stringify({ version: signalFormat.version, ...signal })}\n`;
    if (readText(fileOf(signal)) !== text) writeAtomic(fileOf(signal), text);
  }
  const current = new Set(signals.map((signal) => path.basename(fileOf(signal))));
  pruneDir(dir, SIGNALS_KEPT, (name) => current.has(name));
  return added;
}
