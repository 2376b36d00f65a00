import path from 'node:path';
import { isAncestor } from '../../git/history.ts';
import { recallSnapshot, type Snapshot } from '../../git/snapshot.ts';
import { changedPaths, fileState, readTree, type Tree } from '../../git/tree.ts';
import { worktreeTops } from '../../git/worktrees.ts';
import { kindOf } from '../../languages/file-kinds.ts';
import { readDerived, writeStored } from '../../project/formats/stored.ts';
import type { Project } from '../../project/paths.ts';
import { followCommits } from '../../run/arrivals/follow-commits.ts';
import { canonicalPath } from '../../run/changes/call-log.ts';
import { turnPath } from '../../run/live.ts';
import { isGated, type Run, workRoot } from '../../run/schema.ts';
import { updateRun } from '../../run/store.ts';
import { readVisits, topHolding, topsOfCommand, visitSnapshot, wasVisiting } from '../../run/visits.ts';
import { isInside } from '../../system/files.ts';
import { turnFormat } from '../always-on/turn.ts';
import { moveCheck, movePaths } from './move-check.ts';
import { changedAt, snapshotOf } from './worktree-start.ts';

// A run's record stays where it was armed. Its check and its snapshot go to the worktree that holds the session's work.

/** Where a session stands. `here` is the project whose hooks serve it. */
export interface Whereabouts {
  here: Project;
  cwd?: string;
}

/** What the session changed in one worktree. */
interface Work {
  top: string;
  now: Tree;
  /** Those of the changed files that are not docs: a plan is often kept in the first worktree. */
  code: string[];
  lastAt: number;
}

type Pin = NonNullable<Run['armedIn']>;

function workIn(
  project: Project,
  run: Run,
  top: string,
  start: Snapshot | null,
  isOwn: (time: number) => boolean,
): Work[] {
  const now = start && readTree(start.tree.top, start.tree);
  if (!start || !now) return [];
  const changes = changedPaths(followCommits(project, run, start, now).tree, now, run.outputs)
    .map((file) => ({ file, time: changedAt(path.join(top, file)) }))
    .filter(({ time }) => isOwn(time));
  const code = changes.map(({ file }) => file).filter((file) => kindOf(file) !== 'doc');
  const lastAt = changes.reduce((latest, { time }) => Math.max(latest, time), 0);
  return changes.length > 0 ? [{ top, now, code, lastAt }] : [];
}

/** Work that has been merged is the same in both worktrees, or has been built on since. */
function isLeftOut({ now, code }: Work, chosen: Work): boolean {
  const differing = new Set(changedPaths(now, chosen.now));
  const isMerged = now.head && chosen.now.head && isAncestor(now.top, now.head, chosen.now.head);
  return code.some((file) => differing.has(file) && (!isMerged || fileState(now, file)));
}

function placeIn(run: Run, pin: Pin, from: string, to: string, isFirst: boolean): Partial<Run> {
  const root = movePaths(pin.root, from, to);
  const moved = pin.check && (isFirst ? { ...pin.check } : moveCheck(pin.check, from, to));
  // A turn's baseline is worked out where it is needed. An armed run's also holds the tests that must go on running.
  const isBaselineLost = run.origin === 'always' && root !== workRoot(run);
  return {
    armedIn: pin,
    worktree: root === run.root ? null : root,
    cwd: movePaths(pin.cwd, from, to),
    check: run.check && moved && { ...run.check, ...moved, timeoutMs: run.check.timeoutMs },
    snapshot: isFirst ? pin.snapshot : visitSnapshot(run.id, to),
    ...(isBaselineLost && { baseline: null, lastWhole: null }),
  };
}

/** The fields that put a run in the worktree where its session last changed code. Null when it has no other choice. */
function placeOfWork(project: Project, run: Run, { here, cwd }: Whereabouts): Partial<Run> | null {
  const tops = worktreeTops(project.root);
  if (tops.length < 2 && !run.worktree) return null;
  const pin = run.armedIn ?? { root: workRoot(run), cwd: run.cwd, check: run.check, snapshot: run.snapshot };
  const armed = recallSnapshot(project, pin.snapshot);
  // A check that names another repository or worktree stays there.
  if (!armed || !isInside(armed.tree.top, pin.root)) return null;
  const first = path.dirname(canonicalPath(path.join(armed.tree.top, '.git')));
  if (tops.includes(first) && topsOfCommand(tops, pin.check?.command ?? '', pin.cwd).length > 1) return null;

  const standsIn = cwd === undefined ? undefined : topHolding(tops, cwd);
  const served = topHolding(tops, here.root);
  // A turn may end by removing the worktree in which it began.
  const fallback = run.origin === 'always' && !tops.includes(first) ? served : undefined;
  const entered = standsIn === undefined || standsIn === served ? fallback : standsIn;
  const visits = readVisits(project, run.id);
  const visited = tops.filter(
    (top) => top === first || top === entered || visits.some((visit) => visit.tops.includes(top)),
  );
  if (!run.armedIn && visited.every((top) => top === first)) return null;

  const startIn = (top: string): Snapshot | null => (top === first ? armed : snapshotOf(project, run, top, armed));
  // Before the log began the repository had one worktree, or the changes are those of an interrupted turn.
  const isOwnIn =
    (top: string) =>
    (time: number): boolean =>
      top === entered || (top === first && time < (visits[0]?.at ?? 0)) || wasVisiting(visits, top, time);
  const works = visited
    .flatMap((top) => workIn(project, run, top, startIn(top), isOwnIn(top)))
    .sort((a, b) => Math.sign(b.code.length) - Math.sign(a.code.length) || b.lastAt - a.lastAt);
  const [chosen, ...others] = works;
  const top = chosen?.top ?? (entered && startIn(entered) ? entered : first);
  return {
    ...placeIn(run, pin, armed.tree.top, top === first ? armed.tree.top : top, top === first),
    uncheckedWorktrees: others.filter((other) => chosen && isLeftOut(other, chosen)).map((other) => other.top),
  };
}

/** The run, stored anew if its session's work has moved. */
export function followRun(project: Project, run: Run, where: Whereabouts): Run {
  const place = isGated(run) ? placeOfWork(project, run, where) : null;
  return (place && updateRun(project, run, (current) => ({ ...current, ...place }))) ?? run;
}

/** The same for the run that an always-on prompt has pinned, before the stop asks whether the turn changed anything. */
export function followTurn(session: string, where: Whereabouts): void {
  const file = turnPath(where.here, session);
  const turn = readDerived(file, turnFormat);
  const place = turn && placeOfWork(where.here, turn.run, where);
  if (place) writeStored(file, turnFormat, { ...turn, run: { ...turn.run, ...place } });
}
