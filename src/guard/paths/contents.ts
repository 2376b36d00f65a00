import { INLINE_FILE } from '../../shell/marks.ts';
import { smallText } from '../../system/lenient-files.ts';
import { isLocal, resolveIn, type Scope, spendOnText } from '../interpret/scope.ts';

/** The text on disk, or the user's version of it while the user's own resets are collected. */
export function storedText({ inspection: { collectedResets, context } }: Scope, file: string): string | undefined {
  return collectedResets && context.run ? context.run.usersText(file) : smallText(file);
}

/** What a file will hold when the command reads it: what the command wrote there, else what is on disk. */
export function knownText(scope: Scope, file: string): string | undefined {
  if (file.startsWith(INLINE_FILE)) return file.slice(1);
  const absolute = resolveIn(scope, file);
  const text = scope.inspection.written.get(absolute) ?? (isLocal(scope) ? storedText(scope, absolute) : undefined);
  spendOnText(scope, text ?? '');
  return text;
}
