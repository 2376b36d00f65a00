import { foldCase } from '../../git/case-renames.ts';
import { type Delta, pathsOf } from '../../git/diff.ts';
import { fileState } from '../../git/tree.ts';
import { record } from '../../project/events/record.ts';
import { nameFiles } from '../../run/report/wording.ts';
import { UsageError } from '../../system/errors.ts';
import { undoAlone } from '../commit/journal.ts';
import { withRecovery } from '../commit/recovery.ts';
import { readWorkingTree } from '../select/select-files.ts';
import { loadShipment } from '../shipment.ts';
import type { Workspace } from '../workspace.ts';
import {
  copyOf,
  keepCopyOf,
  keepFile,
  newShipId,
  readSaved,
  sameBytes,
  workingState,
  writeSaved,
} from './saved-files.ts';

/** Brings saved files back into the working tree. Newer uncommitted work is never replaced. */
export function restoreFiles(workspace: Workspace, id: string): Promise<{ restored: string[]; blocked: string[] }> {
  const { project, top } = workspace;
  return withRecovery(workspace, () => {
    const saved = readSaved(project, id);
    if (!saved && loadShipment(project, id)) return { restored: [], blocked: [] };
    if (!saved) throw new UsageError(`Nothing is saved under ${id} here. "realcheck log" shows the IDs.`);
    const tree = readWorkingTree(workspace);
    const due = saved.filter(({ path, from }) => workingState(top, path) !== from);
    // On a case-blind disk, two spellings of a name lead to the one file that was left.
    const isAsLeft = (path: string, state: string | null): boolean =>
      saved.some((twin) => twin.path !== path && foldCase(twin.path) === foldCase(path) && sameBytes(twin.to, state));
    const newer = due
      .filter(({ path, to }) => ![to, null].includes(workingState(top, path)))
      .filter(({ path }) => !isAsLeft(path, workingState(top, path)));
    const edited = newer.filter(({ path }) => fileState(tree, path));
    if (edited.length > 0) {
      throw new UsageError(
        `Newer uncommitted work is in ${nameFiles(pathsOf(edited))}. Commit or stash it, then restore again.`,
      );
    }

    const undoId = newShipId();
    const swaps = due.map(({ path, from: work }) => ({
      path,
      from: keepFile(project, undoId, top, path),
      to: work && keepCopyOf(project, undoId, work, copyOf(project, id, work)),
    }));
    writeSaved(project, undoId, swaps);
    undoAlone(workspace, { id: undoId, head: null, index: [], swaps });
    if (newer.length > 0) {
      workspace.say(
        `This replaced a newer version of ${nameFiles(pathsOf(newer))}. \`realcheck restore ${undoId}\` undoes it.`,
      );
    }
    const isBack = ({ path, to }: Delta): boolean => workingState(top, path) === to;
    const restored = pathsOf(swaps.filter(isBack));
    record(project, { type: 'ship.restore', id, files: restored, replacedSavedAs: undoId });
    return { restored, blocked: pathsOf(swaps.filter((swap) => !isBack(swap))) };
  });
}
