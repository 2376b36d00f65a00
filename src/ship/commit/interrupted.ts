import { shortId } from '../../git/repository.ts';
import type { Project } from '../../project/paths.ts';
import { isShipping, openWorkspace, type Workspace } from '../workspace.ts';
import { findCommit } from './git-commit.ts';
import { type Journal, readJournal } from './journal.ts';

/** A step that a killed call left half done. */
export interface InterruptedShip {
  id: string;
  worktree: string;
  /** A commit that stands although it has not passed its checks. */
  commit: string | null;
  problem: string;
  fix: string;
}

function describeState({ shipment, undo }: Journal, commit: string | null): string {
  if (commit && undo) return `Its commit ${shortId(commit)} failed its checks, and the revert is unfinished.`;
  if (commit) return `Its commit ${shortId(commit)} is unchecked: it has not passed in a clean checkout.`;
  return shipment && !undo ? 'It committed nothing.' : 'It was putting files back, and some may be left.';
}

function interruptedIn(workspace: Workspace): InterruptedShip[] {
  const journal = isShipping(workspace) ? null : readJournal(workspace.project);
  const id = (journal?.shipment ?? journal?.undo)?.id;
  if (!journal || !id) return [];
  const { shipment } = journal;
  const commit = shipment && (shipment.commit ?? findCommit(workspace, shipment, false)?.commit ?? null);
  const problem = `Ship ${id} was interrupted. ${describeState(journal, commit)}`;
  return [{ id, worktree: workspace.top, commit, problem, fix: `Run \`realcheck ship --finish ${id}\`.` }];
}

/** `homes` are the worktrees that have a journal. */
export function findInterruptedShips(homes: Project[]): InterruptedShip[] {
  return homes.flatMap((home) => interruptedIn(openWorkspace(home, () => {})));
}
