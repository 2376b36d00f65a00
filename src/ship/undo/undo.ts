import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { entryAt, obstacleAbove } from '../../checkout/paths.ts';
import { foldCase } from '../../git/case-renames.ts';
import { type Delta, deltaSchema, pathsOf } from '../../git/diff.ts';
import { indexRows, moveIndex, SET_ENTRIES } from '../../git/index-file.ts';
import { keepIndex } from '../../git/index-keeper.ts';
import { headOf, isInHistory, moveHead } from '../../git/repository.ts';
import { nameFiles } from '../../run/report/wording.ts';
import { listDir, removeFile } from '../../system/files.ts';
import type { Workspace } from '../workspace.ts';
import { copyOf, LINK_MODE, workingState } from './saved-files.ts';

/**
 * Every rollback, revert and restore, worked out in full before anything moves. Each part changes only what still is
 * as it was planned from, so applying it again after a kill finishes the job and overwrites nobody's newer work.
 */
export const undoSchema = z.object({
  /** The ship folder that holds both sides of the swaps. */
  id: z.string(),
  head: z.nullable(z.object({ from: z.string(), to: z.string() })),
  index: z.array(deltaSchema),
  swaps: z.array(deltaSchema),
});
export type Undo = z.output<typeof undoSchema>;

function removeWithEmptyFolders(top: string, file: string): void {
  removeFile(file);
  const isDisposable = (dir: string): boolean => dir !== top && dir !== process.cwd() && listDir(dir).length === 0;
  for (let dir = path.dirname(file); isDisposable(dir); dir = path.dirname(dir)) fs.rmdirSync(dir);
}

function place(copy: string, mode: string, file: string, temporary: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  removeFile(temporary);
  if (mode === LINK_MODE) {
    fs.symlinkSync(fs.readFileSync(copy), temporary);
  } else {
    fs.copyFileSync(copy, temporary);
    fs.chmodSync(temporary, Number.parseInt(mode, 8) & 0o7777);
  }
  fs.renameSync(temporary, file);
}

/** False when something newer is in the way. */
function swapFile({ project, top }: Workspace, id: string, { path: name, from, to }: Delta): boolean {
  const current = workingState(top, name);
  if (current === to) return true;
  if (current !== from) return false;
  const file = path.join(top, name);
  if (to === null) {
    removeWithEmptyFolders(top, file);
    return true;
  }
  if (obstacleAbove(top, file) || entryAt(file)?.isDirectory()) return false;
  const temporary = path.join(path.dirname(file), `.realcheck-${id}.tmp`);
  place(copyOf(project, id, to), to.split(':')[0] ?? '', file, temporary);
  return true;
}

function swapFiles(workspace: Workspace, id: string, swaps: Delta[]): void {
  const deletions = swaps.filter(({ to }) => to === null);
  const deleted = new Set(deletions.map((swap) => foldCase(swap.path)));
  // On a case-blind disk, deleting one spelling of a name has deleted the other too.
  const afterDeletions = (swap: Delta): Delta =>
    deleted.has(foldCase(swap.path)) && !workingState(workspace.top, swap.path) ? { ...swap, from: null } : swap;
  // Deletions go first, since a file may have taken the place of a folder.
  const skipped = [
    ...deletions.filter((swap) => !swapFile(workspace, id, swap)),
    ...swaps.filter((swap) => swap.to !== null && !swapFile(workspace, id, afterDeletions(swap))),
  ];
  if (skipped.length > 0) workspace.say(`Changed meanwhile, so left alone: ${nameFiles(pathsOf(skipped))}`);
}

/** False, with nothing changed, when the branch has moved since the undo was planned. */
export function applyUndo(workspace: Workspace, { id, head, index, swaps }: Undo): boolean {
  const { top } = workspace;
  const due = head && !isInHistory(workspace, head.to) ? head : null;
  if (due && headOf(workspace) !== due.from) return false;
  const release = due && keepIndex(workspace, due.from, SET_ENTRIES, indexRows(top, index));
  try {
    if (due) moveHead(workspace, due, 'revert');
    swapFiles(workspace, id, swaps);
    moveIndex(workspace, index);
  } finally {
    release?.();
  }
  return true;
}
