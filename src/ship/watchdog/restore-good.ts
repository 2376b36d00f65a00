import { pathsOf, reversed } from '../../git/diff.ts';
import { shortId } from '../../git/repository.ts';
import { changedPaths, fileState } from '../../git/tree.ts';
import { record } from '../../project/events/record.ts';
import { nameFiles } from '../../run/report/wording.ts';
import { undoAlone } from '../commit/journal.ts';
import { readWorkingTree } from '../select/select-files.ts';
import { newShipId, swapsToCommit, writeSaved } from '../undo/saved-files.ts';
import type { Workspace } from '../workspace.ts';
import type { Booter } from './boot.ts';

/** Puts the last good versions of these files in the working tree, and takes them out again unless the app boots. */
async function tryFiles(workspace: Workspace, boot: Booter, good: string, files: string[]): Promise<string | null> {
  const { project, say } = workspace;
  const id = newShipId();
  const swaps = (await swapsToCommit(workspace, id, good, files)).filter(({ from, to }) => from !== to);
  if (!writeSaved(project, id, swaps)) return null;
  say(
    `Boot watchdog: putting back ${nameFiles(pathsOf(swaps))} as of ${shortId(good)}. \`realcheck restore ${id}\` undoes that.`,
  );
  record(project, { type: 'ship.rescue', id, commit: good, files: pathsOf(swaps) });
  undoAlone(workspace, { id, head: null, index: [], swaps });
  if ((await boot.live()) === null) return id;
  undoAlone(workspace, { id, head: null, index: [], swaps: swaps.map(reversed) });
  say('Boot watchdog: that did not help, and is undone.');
  return null;
}

/**
 * Restores the tracked files that differ from the good commit, and sets new files aside only if that is not enough.
 * History and the index stay. Returns the ID that holds the replaced files, or null if the app still does not boot.
 */
export async function restoreGoodFiles(workspace: Workspace, boot: Booter, good: string): Promise<string | null> {
  const tree = readWorkingTree(workspace);
  const dirty = Object.keys(tree.files);
  const committed = changedPaths({ ...tree, head: good, files: {} }, { ...tree, files: {} });
  const edited = dirty.filter((file) => !fileState(tree, file)?.added);
  let tried = 0;
  for (const group of [edited, dirty]) {
    const files = [...new Set([...group, ...committed])];
    if (files.length === tried) continue;
    tried = files.length;
    const id = await tryFiles(workspace, boot, good, files);
    if (id) return id;
  }
  return null;
}
