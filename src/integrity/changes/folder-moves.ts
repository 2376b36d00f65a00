import path from 'node:path';
import { groupBy } from '../../system/group-by.ts';
import type { Edit } from './edits.ts';

const MAX_MOVED_FOLDERS = 50;

/** The parts in which two paths differ, once their common ending is taken off. */
function shiftBetween(from: string, to: string): [from: string, to: string] {
  const [old, now] = [from.split('/'), to.split('/')];
  while (old.length > 0 && old.at(-1) === now.at(-1)) for (const parts of [old, now]) parts.pop();
  return [[...old, ''].join('/'), [...now, ''].join('/')];
}

/** Leaves out tests and settings that moved unchanged along with their source, as when a package is renamed. */
export function withoutFolderMoves(edits: Edit[]): Edit[] {
  const created = new Map(edits.filter(({ before }) => before === null).map((edit) => [edit.file, edit]));
  const deleted = edits.filter(({ after }) => after === null);
  const byName = groupBy(created.keys(), (file) => path.posix.basename(file));
  const shifts = new Map<string, [from: string, to: string]>();
  for (const { file } of deleted.filter(({ role }) => role === 'source')) {
    const namesake = byName.get(path.posix.basename(file))?.[0];
    const shift = namesake && shiftBetween(file, namesake);
    if (shift && shifts.size < MAX_MOVED_FOLDERS) shifts.set(shift.join('\0'), shift);
  }
  const moved = new Set<Edit>();
  for (const edit of deleted.filter(({ role }) => role !== 'source')) {
    for (const [from, to] of shifts.values()) {
      const twin = edit.file.startsWith(from) ? created.get(to + edit.file.slice(from.length)) : undefined;
      if (twin?.after === edit.before) moved.add(edit).add(twin);
    }
  }
  return edits.filter((edit) => !moved.has(edit));
}
