import { git } from '../git/git.ts';
import { fileState } from '../git/tree.ts';
import { sanitize } from '../output/sanitize.ts';
import { readWorkingTree } from './change.ts';
import { closeShipment, writeJournal } from './journal.ts';
import { type Delta, diffCommits, nameFiles, pathsOf, readTexts } from './repo/diff.ts';
import { findCommit, gitCommit } from './repo/git-commit.ts';
import { indexEntries, moveIndex } from './repo/index-file.ts';
import { headOf, requireQuietRepository, shortId, type Workspace } from './repo/workspace.ts';
import { failed, type Shipment } from './shipment.ts';
import { checkSecrets, sayStage } from './stages/pipeline.ts';
import { changesSince, keepFile, workingState, writeSaved } from './undo/saved-files.ts';
import { verifyCommit } from './verify-commit.ts';

/** The files that were edited, or that someone committed, since the shipment was scored. */
export function staleFiles({ top }: Workspace, { base, files }: Shipment, head: string): string[] {
  const committed = new Set(pathsOf(diffCommits(top, base, head)));
  return Object.keys(files).filter((file) => committed.has(file) || workingState(top, file) !== files[file]);
}

/** Hooks rewrite, stash and reset files, so all uncommitted work that they could touch is copied first. */
function prepareCommit(workspace: Workspace, shipment: Shipment): Shipment {
  const { project, top } = workspace;
  const tree = readWorkingTree(workspace);
  const files = Object.keys(shipment.files);
  const stale = staleFiles(workspace, shipment, tree.head);
  if (stale.length > 0) return failed(shipment, `${nameFiles(stale)} changed while the stages ran. Ship again.`);
  const keep = (names: string[]) =>
    Object.fromEntries(names.map((file) => [file, keepFile(project, shipment.id, top, file)]));
  const bystanders = Object.keys(tree.files).filter((file) => !Object.hasOwn(shipment.files, file));
  return {
    ...shipment,
    state: 'committing',
    base: tree.head,
    files: keep(files),
    index: indexEntries(top, files),
    bystanders,
    bystanderStates: keep(bystanders.filter((file) => !fileState(tree, file)?.added)),
  };
}

function closeUncommitted(workspace: Workspace, shipment: Shipment, errors: string[]): Shipment {
  const swaps = changesSince(workspace.top, { ...shipment.files, ...shipment.bystanderStates });
  const restorable = writeSaved(workspace.project, shipment.id, swaps);
  return closeShipment(workspace, { ...failed(shipment, ...errors), restorable });
}

/** Why a commit may not stay in history at all, not even reverted. */
function findTaint(workspace: Workspace, shipment: Shipment, parent: string, deltas: Delta[]): string[] {
  if (parent !== shipment.base) return ['Another commit landed at the same moment. Ship again.'];
  const bystanders = new Set(shipment.bystanders);
  const swept = pathsOf(deltas).filter((file) => bystanders.has(file));
  if (swept.length > 0)
    return [`A git hook added other uncommitted work: ${nameFiles(swept)}. Name it too, or correct the hook.`];
  const scanned = new Set(shipment.deltas.map(({ to }) => to));
  return checkSecrets(
    workspace,
    readTexts(
      workspace.top,
      deltas.filter(({ to }) => !scanned.has(to)),
    ),
  );
}

/** Goes on from `git commit`, whether it passed, failed with `failure`, or was killed. */
export async function afterGitCommit(
  workspace: Workspace,
  shipment: Shipment,
  failure: string | null,
): Promise<Shipment> {
  const { project, top } = workspace;
  const made = findCommit(workspace, shipment, failure === null);
  if (!made) {
    sayStage(workspace, 'commit', false, '');
    return closeUncommitted(workspace, shipment, [sanitize(failure ?? 'The commit is not on this branch.')]);
  }
  const { commit, parent } = made;
  const deltas = diffCommits(top, parent, commit);
  const taint = findTaint(workspace, shipment, parent, deltas);
  if (taint.length > 0 && headOf(workspace) === commit) {
    git(top, ['update-ref', '-m', 'realcheck: withdraw', 'HEAD', parent, commit]);
    sayStage(workspace, 'commit', false, 'withdrawn');
    return closeUncommitted(workspace, shipment, taint);
  }
  const { index } = shipment;
  moveIndex(
    workspace,
    deltas.map((delta) => (Object.hasOwn(index, delta.path) ? { ...delta, from: index[delta.path] ?? null } : delta)),
  );
  sayStage(workspace, 'commit', true, shortId(commit));
  const rewritten = changesSince(top, shipment.bystanderStates).map(({ path, from }) => [path, from]);
  const bystanderStates = Object.fromEntries(rewritten);
  const verifying: Shipment = { ...shipment, state: 'verifying', commit, errors: taint, bystanderStates };
  writeJournal(project, { shipment: verifying, undo: null });
  return verifyCommit(workspace, verifying, commit);
}

export async function commitShipment(workspace: Workspace, scored: Shipment): Promise<Shipment> {
  requireQuietRepository(workspace);
  const shipment = prepareCommit(workspace, scored);
  if (shipment.state === 'failed') return closeShipment(workspace, shipment);
  writeJournal(workspace.project, { shipment, undo: null });
  return afterGitCommit(workspace, shipment, await gitCommit(workspace, shipment));
}
