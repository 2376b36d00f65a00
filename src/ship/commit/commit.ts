import { OutOfTime } from '../../check/deadline.ts';
import { type Delta, diffCommits, pathsOf, readTexts, reversed } from '../../git/diff.ts';
import { findHooks, removeHookRelays } from '../../git/hooks.ts';
import { FOLLOW_HEAD, indexEntries, moveIndex } from '../../git/index-file.ts';
import { keepIndex } from '../../git/index-keeper.ts';
import { headOf, moveHead, requireQuietRepository, shortId } from '../../git/repository.ts';
import { fileState, sizeOf } from '../../git/tree.ts';
import { sanitize } from '../../output/sanitize.ts';
import { nameFiles } from '../../run/report/wording.ts';
import { readWorkingTree } from '../select/select-files.ts';
import { failed, type Shipment } from '../shipment.ts';
import { checkSecrets, sayStage } from '../stages/pipeline.ts';
import { changesSince, keepFile, workingState, writeSaved } from '../undo/saved-files.ts';
import type { Workspace } from '../workspace.ts';
import { type CommitFailure, findCommit, gitCommit, type MadeCommit } from './git-commit.ts';
import { closeShipment, writeJournal } from './journal.ts';
import { verifyCommit } from './verify-commit.ts';

/** Other uncommitted files above this size are copied only if the repository has a hook that could touch them. */
const LARGE_BYTES = 16 * 1024 * 1024;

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
  const hasHooks = findHooks(workspace).size > 0;
  const isAtRisk = (file: string): boolean => {
    const state = fileState(tree, file);
    return state !== undefined && !state.added && (hasHooks || !(sizeOf(state) > LARGE_BYTES));
  };
  return {
    ...shipment,
    state: 'committing',
    base: tree.head,
    files: keep(files),
    index: indexEntries(top, files),
    bystanders,
    bystanderStates: keep(bystanders.filter(isAtRisk)),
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
  const unscanned = deltas.filter(({ to }) => !scanned.has(to));
  return checkSecrets(workspace, readTexts(workspace.top, unscanned));
}

/** A commit's changes as moves of the user's index, which may have held a version of its own. */
function indexMoves({ index }: Shipment, deltas: Delta[]): Delta[] {
  return deltas.map((delta) =>
    Object.hasOwn(index, delta.path) ? { ...delta, from: index[delta.path] ?? null } : delta,
  );
}

/** The index entries to update for a commit not yet checked: all but those of other people's uncommitted files. */
function ownMoves(shipment: Shipment, deltas: Delta[]): Delta[] {
  const bystanders = new Set(shipment.bystanders);
  return indexMoves(shipment, deltas).filter(({ path }) => !bystanders.has(path));
}

function withdraw(workspace: Workspace, shipment: Shipment, { commit, parent }: MadeCommit, deltas: Delta[]): void {
  const { top } = workspace;
  const entries = indexEntries(top, pathsOf(deltas));
  const followed = ownMoves(shipment, deltas).filter(({ path, to }) => entries[path] === to);
  // The index goes back first, so that a kill in between leaves nothing of the commit staged.
  moveIndex(workspace, followed.map(reversed));
  moveHead(workspace, { from: commit, to: parent }, 'withdraw');
}

/** After `git commit` passed, failed or was killed: finds out whether it committed, and brings the index in line. */
function settleCommit(workspace: Workspace, shipment: Shipment, failure: CommitFailure | null): Shipment {
  const { project, top } = workspace;
  const made = findCommit(workspace, shipment, failure === null);
  if (!made) {
    sayStage(workspace, 'commit', false, '');
    const rejected = { ...shipment, rejectedByHook: failure?.byHook };
    return closeUncommitted(workspace, rejected, [sanitize(failure?.text ?? 'The commit is not on this branch.')]);
  }
  const { commit, parent } = made;
  const deltas = diffCommits(top, parent, commit);
  const taint = findTaint(workspace, shipment, parent, deltas);
  if (taint.length > 0 && headOf(workspace) === commit) {
    withdraw(workspace, shipment, made, deltas);
    sayStage(workspace, 'commit', false, 'withdrawn');
    return closeUncommitted(workspace, shipment, taint);
  }
  moveIndex(workspace, indexMoves(shipment, deltas));
  sayStage(workspace, 'commit', true, shortId(commit));
  const rewritten = changesSince(top, shipment.bystanderStates).map(({ path, from }) => [path, from]);
  const bystanderStates = Object.fromEntries(rewritten);
  const addedByHooks = pathsOf(deltas).filter((file) => !Object.hasOwn(shipment.files, file));
  const verifying: Shipment = { ...shipment, state: 'verifying', commit, errors: taint, bystanderStates, addedByHooks };
  writeJournal(project, { shipment: verifying, undo: null });
  return verifying;
}

async function verifyIfCommitted(workspace: Workspace, shipment: Shipment): Promise<Shipment> {
  return shipment.commit ? verifyCommit(workspace, shipment, shipment.commit) : shipment;
}

/** For a ship that was killed around `git commit`. */
export function resumeCommit(workspace: Workspace, shipment: Shipment): Promise<Shipment> {
  removeHookRelays(workspace);
  const failure = { text: 'It was interrupted, and no commit of it is on this branch.', byHook: false };
  return verifyIfCommitted(workspace, settleCommit(workspace, shipment, failure));
}

async function makeCommit(workspace: Workspace, shipment: Shipment): Promise<Shipment> {
  const { top } = workspace;
  const { base, files } = shipment;
  let followed = base;
  // The post-commit hook may amend the commit, so the index follows before it and after it.
  const follow = (): void => {
    const head = headOf(workspace);
    const deltas = diffCommits(top, followed, head);
    moveIndex(workspace, ownMoves(followed === base ? shipment : { ...shipment, index: {} }, deltas));
    followed = head;
  };
  const release = keepIndex(workspace, base, FOLLOW_HEAD, Object.keys(files));
  try {
    // The branch may have moved before the deadline cut git short, so the index must still be settled.
    const failure = await gitCommit(workspace, shipment, follow).catch((error: unknown) => {
      if (error instanceof OutOfTime) return { text: error.message, byHook: false };
      throw error;
    });
    if (followed !== base) follow();
    return settleCommit(workspace, shipment, failure);
  } finally {
    release();
  }
}

export async function commitShipment(workspace: Workspace, scored: Shipment): Promise<Shipment> {
  requireQuietRepository(workspace);
  const shipment = prepareCommit(workspace, scored);
  if (shipment.state === 'failed') return closeShipment(workspace, shipment);
  writeJournal(workspace.project, { shipment, undo: null });
  return verifyIfCommitted(workspace, await makeCommit(workspace, shipment));
}
