import { loadLandmarks } from '../../git/landmarks.ts';
import { recallSnapshot, type Snapshot } from '../../git/snapshot.ts';
import { changedPaths, type Tree } from '../../git/tree.ts';
import type { Finding } from '../../integrity/inspection.ts';
import { belongsToTests, isSourceFile } from '../../languages/file-kinds.ts';
import type { Project } from '../../project/paths.ts';
import { nameFiles } from '../../run/report/wording.ts';
import type { Run } from '../../run/schema.ts';

// A pass in one worktree says nothing of what lies in another.

interface Pass {
  snapshot: Snapshot;
  tree: Tree;
  changed: string[];
  beganRed: boolean | undefined;
}

/** Its commit before other people's arrived. */
function originOf(snapshot: Snapshot): string | null {
  return loadLandmarks(snapshot)?.origin ?? snapshot.tree.head;
}

/** The code that the run was armed on, and that its worktree never got. The failure may lie in just that. */
function neverCarried(project: Project, run: Run, { snapshot, tree, changed, beganRed }: Pass): string[] {
  const hasLeftRed = run.origin !== 'always' && beganRed && run.armedIn && run.armedIn.snapshot !== run.snapshot;
  const first = hasLeftRed && recallSnapshot(project, run.armedIn?.snapshot);
  if (!first) return [];
  const armed = { ...first.tree, head: originOf(first) };
  const differsNow = new Set(changedPaths(armed, tree));
  const own = new Set(changed);
  return changedPaths(armed, { top: tree.top, head: originOf(snapshot), files: {} }, run.outputs).filter(
    (file) => differsNow.has(file) && !own.has(file) && (isSourceFile(file) || belongsToTests(file)),
  );
}

export function leftBehindFindings(project: Project, run: Run, pass: Pass): Finding[] {
  const finding = (kind: string, message: string): Finding => ({ kind, file: '', line: 0, message });
  const unchecked = run.uncheckedWorktrees.map((top) =>
    finding('unchecked-worktree', `the session also changed code in ${top}, which was not checked`),
  );
  const files = neverCarried(project, run, pass);
  if (files.length === 0) return unchecked;
  const lacks = `the check was red in ${run.armedIn?.root}, and this worktree lacks its version of ${nameFiles(files)}`;
  return [...unchecked, finding('left-behind', lacks)];
}
