import { rootSeenFrom, wasAddedSince, worktreeTops } from '../../git/worktrees.ts';
import type { ToolCall } from '../../hosts/event.ts';
import type { LiveRun } from '../../run/live.ts';
import { topHolding, topsOfCall } from '../../run/visits.ts';

/**
 * The project's folder in the other worktree where a call acts, if that one is the session's own: the session has
 * entered it, the run has followed it there, or it was added during the run. Any other stays outside the project.
 */
export function ownWorktreeOf(
  { project, armedAt, cwd: checkedIn }: LiveRun,
  tool: ToolCall,
  cwd: string,
): string | null {
  const tops = worktreeTops(project.root);
  const home = topHolding(tops, project.root);
  const [top, another] = topsOfCall(tops, tool, cwd).filter((each) => each !== home);
  if (!top || another || !wasAddedSince(top, 0)) return null;
  const isOwn =
    [cwd, checkedIn].some((folder) => folder && topHolding(tops, folder) === top) ||
    (armedAt !== undefined && wasAddedSince(top, armedAt));
  return isOwn ? rootSeenFrom(project, top) : null;
}
