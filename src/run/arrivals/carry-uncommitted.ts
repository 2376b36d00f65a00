import { type Delta, diffCommits } from '../../git/diff.ts';
import { git, gitBytes } from '../../git/git.ts';
import { emptyTree } from '../../git/history.ts';
import { mergeText } from '../../git/merge.ts';
import { readOriginal, type Snapshot } from '../../git/snapshot.ts';
import { fileState, type Tree } from '../../git/tree.ts';

const UNRESOLVED = /^<{7} [\s\S]*?^={7}\r?$[\s\S]*?^>{7} /m;

export interface Carried {
  tree: Tree;
  /** The new bytes of the uncommitted files that the commits changed too. */
  contents: Map<string, Buffer>;
}

/** A committed file as it is in a working tree, with its line endings. */
function checkedOut(top: string, file: string, entry: string | null): Buffer | null {
  return entry?.startsWith('100') ? gitBytes(top, ['cat-file', '--filters', `--path=${file}`, entry.slice(7)]) : null;
}

/** Null where the commit's version takes its place. The user's lines win a conflict, since git has no copy of them. */
function mergedWork(top: string, scratch: string, ours: Buffer, { path: file, from, to }: Delta): Buffer | null {
  const [base, theirs] = [checkedOut(top, file, from), checkedOut(top, file, to)];
  // The snapshot was taken in the middle of this very merge.
  if (UNRESOLVED.test(ours.toString('latin1'))) return null;
  const merged = base && theirs ? mergeText(scratch, { ours, base, theirs }, 'ours') : ours;
  return theirs?.equals(merged) ? null : merged;
}

/** The snapshot on another commit, with the work that was uncommitted in it on top, as a stash would carry it. */
export function carryUncommitted(snapshot: Snapshot, head: string, now: Tree, scratch: string): Carried {
  const { top, head: oldHead } = snapshot.tree;
  const files = new Map(Object.entries(snapshot.tree.files));
  const contents = new Map<string, Buffer>();
  for (const delta of diffCommits(top, oldHead ?? emptyTree(top), head)) {
    const { path: file, from, to } = delta;
    // A pull leaves a submodule where it was.
    const live = from?.startsWith('160000') ? fileState(now, file) : undefined;
    const state = files.get(file) ?? (live?.id === from ? live : undefined);
    if (!state) continue;
    const added = to === null || undefined;
    const ours = state.id?.startsWith('100') ? readOriginal(snapshot, file) : null;
    const merged = ours && state.id !== to ? mergedWork(top, scratch, ours, delta) : undefined;
    if (state.id === to || merged === null) files.delete(file);
    else if (!merged || ours?.equals(merged)) files.set(file, { ...state, added });
    else {
      const blob = git(top, ['hash-object', '--stdin'], { input: merged }).trim();
      files.set(file, { id: `${state.id?.slice(0, 6)}:${blob}`, stat: `${merged.length}:`, added });
      contents.set(file, merged);
    }
  }
  return { tree: { top, head, files: Object.fromEntries(files) }, contents };
}
