import { buildRevert } from '../../git/build-commit.ts';
import { type Delta, diffCommits, pathsOf, reversed } from '../../git/diff.ts';
import { headOf, isInHistory, shortId } from '../../git/repository.ts';
import { loadSnapshot, readOriginal } from '../../git/snapshot.ts';
import { fileState } from '../../git/tree.ts';
import { siblingProjects } from '../../git/worktrees.ts';
import { closeShipment, writeJournal } from '../commit/journal.ts';
import { dirtyAtArming } from '../select/own-run.ts';
import type { Shipment } from '../shipment.ts';
import type { Workspace } from '../workspace.ts';
import { changesSince, keepBytes, sameBytes, swapsToCommit, writeSaved } from './saved-files.ts';
import { applyUndo, type Undo } from './undo.ts';

const REVERT_REASON = 'It failed its checks in a clean checkout, so realcheck took it back.';

/** For the files that held someone's work before the run: that work. It is their original, and HEAD is not. */
function earlierWork({ project, top }: Workspace, shipment: Shipment): Map<string, string | null> {
  // A run that followed its session here keeps its snapshots where it was armed.
  const homes = [project, ...siblingProjects(project)];
  const snapshot = homes.map((home) => loadSnapshot(home, shipment.snapshot)).find(Boolean);
  if (!snapshot) return new Map();
  const entries = dirtyAtArming(top, snapshot, shipment.base, Object.keys(shipment.files)).map((file) => {
    const id = fileState(snapshot.tree, file)?.id;
    const bytes = readOriginal(snapshot, file);
    // A file too large for the snapshot has no original to go back to, and stays.
    if (id && !bytes) return [file, shipment.files[file] ?? null] as const;
    return [file, id && bytes ? keepBytes(project, shipment.id, id.slice(0, 6), bytes) : null] as const;
  });
  return new Map(entries);
}

/** Takes the change out of the working tree, and out of the index where it was staged as it is. */
async function planRollback(
  workspace: Workspace,
  shipment: Shipment,
  head: string,
): Promise<Pick<Undo, 'swaps' | 'index'>> {
  const earlier = earlierWork(workspace, shipment);
  const swaps = await swapsToCommit(workspace, shipment.id, head, pathsOf(shipment.deltas));
  return {
    swaps: swaps.map((swap) => (earlier.has(swap.path) ? { ...swap, to: earlier.get(swap.path) ?? null } : swap)),
    index: shipment.deltas.filter(({ path }) => !earlier.has(path)).map(reversed),
  };
}

export async function rollBack(workspace: Workspace, shipment: Shipment): Promise<Shipment> {
  const undo = { id: shipment.id, head: null, ...(await planRollback(workspace, shipment, headOf(workspace))) };
  const restorable = writeSaved(workspace.project, shipment.id, undo.swaps);
  return finishUndo(workspace, { ...shipment, restorable }, undo);
}

/** The files go back to how they were before the commit's hooks ran, or with `--rollback` to their originals. */
async function planRevert(
  workspace: Workspace,
  shipment: Shipment,
  commit: string,
  head: NonNullable<Undo['head']>,
): Promise<Undo> {
  const { id, files, index, deltas } = shipment;
  const rollback = shipment.rollback ? await planRollback(workspace, shipment, head.to) : { swaps: [], index: [] };
  const targets = new Map([...Object.entries(files), ...rollback.swaps.map(({ path, to }) => [path, to] as const)]);
  const committed = await swapsToCommit(workspace, id, commit, pathsOf(deltas));
  const swaps = committed
    .filter(({ path, from, to }) => from === files[path] || sameBytes(from, to))
    .map(({ path, from }) => ({ path, from, to: targets.get(path) ?? null }));

  const unstaged = new Map(rollback.index.map(({ path, from }) => [path, from]));
  const staged = new Set(
    pathsOf(deltas.filter(({ path, from }) => index[path] !== from && index[path] !== unstaged.get(path))),
  );
  const restage = (delta: Delta): Delta =>
    staged.has(delta.path) ? { ...delta, to: index[delta.path] ?? null } : delta;
  return { id, head, swaps, index: diffCommits(workspace.top, head.from, head.to).map(restage) };
}

export async function revertShipment(workspace: Workspace, shipment: Shipment, commit: string): Promise<Shipment> {
  const from = headOf(workspace);
  const isHere = isInHistory(workspace, commit);
  const to = isHere ? await buildRevert(workspace, commit, from, REVERT_REASON) : null;
  if (!to) {
    const why = isHere ? 'later commits changed the same lines' : 'it is no longer on the current branch';
    const advice = `${shortId(commit)} could not be reverted: ${why}. Run "git revert ${shortId(commit)}" where it is.`;
    return closeShipment(workspace, { ...shipment, reverted: false, errors: [...shipment.errors, advice] });
  }
  const undo = await planRevert(workspace, shipment, commit, { from, to });
  const left = new Map(undo.swaps.map((swap) => [swap.path, swap.to]));
  const saved = Object.entries(shipment.files).map(([path, work]) => ({
    path,
    from: work,
    to: left.get(path) ?? null,
  }));
  saved.push(...changesSince(workspace.top, shipment.bystanderStates));
  const restorable = writeSaved(workspace.project, shipment.id, saved);
  return finishUndo(workspace, { ...shipment, reverted: true, restorable }, undo);
}

/** If a commit landed while the revert was being planned, it is planned again on top of that. */
export async function finishUndo(workspace: Workspace, shipment: Shipment, undo: Undo): Promise<Shipment> {
  writeJournal(workspace.project, { shipment, undo });
  if (applyUndo(workspace, undo) || !shipment.commit) return closeShipment(workspace, shipment);
  return revertShipment(workspace, shipment, shipment.commit);
}
