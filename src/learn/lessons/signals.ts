import fs from 'node:fs';
import path from 'node:path';
import { FORMAT_VERSION, writeStored } from '../../project/formats/stored.ts';
import { listDir, pruneDir, readText } from '../../system/files.ts';
import type { LessonView } from './lesson-view.ts';

/** The most that one pass emits. */
export const MAX_SIGNALS = 500;
const SIGNALS_KEPT = 2000;

export function countSignals(home: string): number {
  return listDir(path.join(home, 'signals')).filter((name) => !/^\.|\.tmp$/.test(name)).length;
}

/** EMIT: one file for each cause, named by it, so a second pass adds none. Returns the signals that are new. */
export function emit(home: string, signals: LessonView[], dryRun: boolean): LessonView[] {
  const dir = path.join(home, 'signals');
  const fileOf = ({ kind, id }: LessonView): string => path.join(dir, `${kind}-${id}.json`);
  const added = signals.filter((signal) => !fs.existsSync(fileOf(signal)));
  if (dryRun) return added;
  for (const signal of signals) {
    const stored = added.includes(signal) ? null : readText(fileOf(signal));
    if (stored?.trim() !== JSON.stringify({ version: FORMAT_VERSION, ...signal })) writeStored(fileOf(signal), signal);
  }
  const current = new Set(signals.map((signal) => path.basename(fileOf(signal))));
  pruneDir(dir, SIGNALS_KEPT, (name) => current.has(name));
  return added;
}
