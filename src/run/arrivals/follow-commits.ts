import { isAccepted } from '../../check/result.ts';
import { diffCommits, pathsOf } from '../../git/diff.ts';
import { emptyTree, readReflog } from '../../git/history.ts';
import { headsOf, type Landmarks, loadLandmarks, storeLandmarks } from '../../git/landmarks.ts';
import { loadSnapshot, moveSnapshot, type Snapshot } from '../../git/snapshot.ts';
import type { Tree } from '../../git/tree.ts';
import { keepingDate } from '../../git/vault.ts';
import type { Project } from '../../project/paths.ts';
import { SECOND } from '../../system/duration.ts';
import { orAbsent, removeIfAllowed } from '../../system/lenient-files.ts';
import { makeScratch } from '../../system/scratch.ts';
import { tolerable } from '../known-failures.ts';
import type { Run } from '../schema.ts';
import { carryUncommitted } from './carry-uncommitted.ts';
import { findNewStart, type Move } from './new-start.ts';

// Everything that asks what a run changed compares with its snapshot. So when other people's commits arrive, the
// snapshot takes them in: they are then no part of the change, and their tests are among the originals.

/** A run that has a failure to mend cannot leave it behind on another branch. */
function switchesFollowed(run: Run): Move['follows'] {
  const { origin, baseline, lastCheck } = run;
  if (lastCheck && !isAccepted(lastCheck)) return 'no switch';
  if (origin === 'always') return 'every switch';
  const failing = baseline?.failing ?? [];
  const hasOnlyKnown = failing.length > 0 && tolerable(failing, run).length === failing.length;
  return baseline?.passed || hasOnlyKnown ? 'a switch to a branch' : 'no switch';
}

function catchUp(project: Project, run: Run, snapshot: Snapshot, landmarks: Landmarks, now: Tree): Snapshot {
  const { top } = now;
  const heads = headsOf(now);
  const log = readReflog(top, ['HEAD']);
  const lastSeen = log.findIndex(({ commit }) => commit === landmarks.seen[0]);
  const steps = log.slice(0, Math.max(0, lastSeen));
  const scratch = makeScratch();
  try {
    const move = { top, scratch, landmarks, heads, steps, follows: switchesFollowed(run) };
    const head = findNewStart(move, snapshot.tree.head);
    const carried = head && head !== snapshot.tree.head ? carryUncommitted(snapshot, head, now, scratch) : null;
    const moved = carried ? moveSnapshot(project, snapshot, carried.tree, carried.contents) : snapshot;
    const written = steps.find(({ action }) => !/^commit(?::| \(amend\))/.test(action))?.at;
    const arrivedAt = carried ? (written ? written + SECOND : Date.now()) : landmarks.arrivedAt;
    keepingDate(snapshot, () => storeLandmarks(snapshot, { ...landmarks, seen: heads, arrivedAt }));
    return moved;
  } finally {
    removeIfAllowed(scratch);
  }
}

/** The run's snapshot, brought up to date. Where that fails, as in a sandbox, it stays as it is until the next call. */
export function followCommits(project: Project, run: Run, snapshot: Snapshot, now: Tree): Snapshot {
  const landmarks = loadLandmarks(snapshot);
  if (!landmarks || now.top !== snapshot.tree.top || headsOf(now).join() === landmarks.seen.join()) return snapshot;
  return orAbsent(() => catchUp(project, run, snapshot, landmarks, now)) ?? snapshot;
}

/** The tree of the run's snapshot, which was `before`, once it is up to date. */
export function startOf(project: Project, run: Run, before: Tree, now: Tree): Tree {
  const snapshot = loadSnapshot(project, run.snapshot);
  return snapshot ? followCommits(project, run, snapshot, now).tree : before;
}

/** The files that other people's commits have changed in a snapshot, and when git last wrote any. */
export function readArrivals(snapshot: Snapshot): { files: string[]; at: number } {
  const { top, head } = snapshot.tree;
  const { origin = head, arrivedAt: at = 0 } = loadLandmarks(snapshot) ?? {};
  return { files: head && head !== origin ? pathsOf(diffCommits(top, origin ?? emptyTree(top), head)) : [], at };
}
