import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { readOriginal, type Snapshot } from '../../git/snapshot.ts';
import { readLive, textOf } from './live-text.ts';

const MAX_EDITS = 5000;

/** A unified diff of a file since the snapshot, for a person to review. */
export function diffSinceSnapshot(snapshot: Snapshot, file: string): string {
  const original = readOriginal(snapshot, file);
  const [before, after] = [original && textOf(original), readLive(snapshot.tree.top, file)];
  const [from, to] = [before === null ? '/dev/null' : `a/${file}`, after === null ? '/dev/null' : `b/${file}`];
  const isText = !before?.includes('\0') && !after?.includes('\0');
  const options = { maxEditLength: MAX_EDITS, headerOptions: FILE_HEADERS_ONLY };
  const patch = isText && createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, options);
  return patch || `${file} is binary, or changed too much to show here.\n`;
}
