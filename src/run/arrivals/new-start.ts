import { isAncestor, mergeBase, type ReflogEntry } from '../../git/history.ts';
import type { Landmarks } from '../../git/landmarks.ts';
import { mergeCommits } from '../../git/merge.ts';
import { findOthersCommits } from './whose-commits.ts';

const SWITCH = /^(?:checkout|rebase \(abort\)):/;

export interface Move {
  top: string;
  scratch: string;
  landmarks: Landmarks;
  heads: string[];
  /** HEAD's entries since `landmarks.seen`, newest first. */
  steps: ReflogEntry[];
  /** Which switches the run follows. After any other, what the new branch lacks counts as removed. */
  follows: 'every switch' | 'a switch to a branch' | 'no switch';
}

/** `start` with all that other people put into `heads`. Nothing is taken out, so an undone merge is the agent's act. */
function takeIn({ top, scratch, landmarks }: Move, start: string | null, heads: string[]): string | null {
  const { whole, onTop } = findOthersCommits(top, landmarks, heads);
  let ours = start;
  for (const theirs of whole) {
    if (!ours || isAncestor(top, ours, theirs)) ours = theirs;
    else if (!isAncestor(top, theirs, ours))
      ours = mergeCommits(top, scratch, { ours, theirs, base: mergeBase(top, ours, theirs) });
  }
  for (const { id: theirs, parents } of onTop) {
    if (ours && !isAncestor(top, theirs, ours))
      ours = mergeCommits(top, scratch, { ours, theirs, base: parents[0] as string });
  }
  return ours;
}

/** Where a switch left the earlier commits behind. A reset, an amend or a rebase is no switch. */
function switchedTo({ top, landmarks: { seen, tips }, steps, follows }: Move): string | null {
  const target = steps.find(({ action }) => SWITCH.test(action))?.commit;
  const [left] = seen;
  if (follows === 'no switch' || !target || !left || isAncestor(top, left, target)) return null;
  const isJustOlder = !tips.includes(target) && isAncestor(top, target, left);
  return follows === 'a switch to a branch' && isJustOlder ? null : target;
}

/** The commit that the work would have started from, had other people's commits been there first. */
export function findNewStart(move: Move, start: string | null): string | null {
  const target = switchedTo(move);
  return takeIn(move, (target && takeIn(move, null, [target])) ?? start, move.heads);
}
