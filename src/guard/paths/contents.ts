import fs from 'node:fs';
import { decodeText } from '../../store/files.ts';
import { INLINE_FILE } from '../shell/marks.ts';
import { resolveIn, type Scope, spendOnText } from '../shell/scope.ts';

const MAX_FILE_BYTES = 256 * 1024;

/** A path from a command may be too long, forbidden or a loop of links. To the guard it is then not there. */
export function orAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function statOf(file: string): fs.Stats | undefined {
  return orAbsent(() => fs.statSync(file, { throwIfNoEntry: false }));
}

export function linkStatOf(file: string): fs.Stats | undefined {
  return orAbsent(() => fs.lstatSync(file, { throwIfNoEntry: false }));
}

export function entriesOf(dir: string): string[] {
  return orAbsent(() => fs.readdirSync(dir)) ?? [];
}

/** The text of a regular file that is small enough to follow. */
export function smallText(file: string): string | undefined {
  const stats = statOf(file);
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES
    ? orAbsent(() => decodeText(fs.readFileSync(file)))
    : undefined;
}

/** The text on disk, or the user's version of it while the user's own resets are collected. */
export function storedText({ inspection: { collectedResets, context } }: Scope, file: string): string | undefined {
  return collectedResets && context.run ? context.run.usersText(file) : smallText(file);
}

/** What a file will hold when the command reads it: what the command wrote there, else what is on disk. */
export function knownText(scope: Scope, file: string): string | undefined {
  if (file.startsWith(INLINE_FILE)) return file.slice(1);
  const absolute = resolveIn(scope, file);
  const text =
    scope.inspection.written.get(absolute) ??
    (scope.machine.kind === 'local' ? storedText(scope, absolute) : undefined);
  spendOnText(scope, text ?? '');
  return text;
}
