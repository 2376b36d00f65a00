import fs from 'node:fs';
import path from 'node:path';
import { readCommitted } from '../../git/blobs.ts';
import { tryGit } from '../../git/git.ts';
import { readOriginals } from '../../git/snapshot.ts';
import { fileState } from '../../git/tree.ts';
import { isSourceFile, kindOf } from '../../languages/file-kinds.ts';
import { goalNames } from '../changes/goal.ts';
import { readLive, textOf } from '../changes/live-text.ts';
import type { Changes, Finding } from '../inspection.ts';

/** To write fewer lines back as they were committed is how a small mistake is fixed. */
const MIN_DISCARDED_LINES = 3;
const ASKS_TO_UNDO = /\b(?:revert|undo|discard|stash|roll ?back)\b/i;
const MAX_FILES = 500;

const linesOf = (text: string | null): string[] =>
  (text ?? '').split('\n').flatMap((line) => (/\w/.test(line) ? line.trim() : []));

/** The files in the stashes that were made during the run. */
function findStashed({ snapshot, tree: { top } }: Changes): Set<string> {
  const since = Math.floor(fs.statSync(snapshot.dir).mtimeMs / 1000);
  const stashes = tryGit(top, ['log', '-g', '--format=%ct %H %P', 'refs/stash', '--']).stdout.split('\n');
  const names = stashes.flatMap((line) => {
    const [time, stash = '', base = '', , untracked] = line.split(' ');
    if (Number(time) < since) return [];
    const listings = [['diff-tree', '-r', '-z', '--name-only', base, stash]];
    if (untracked) listings.push(['ls-tree', '-r', '-z', '--name-only', '--full-tree', untracked]);
    return listings.flatMap((args) => tryGit(top, args).stdout.split('\0'));
  });
  return new Set(names);
}

/** Work that was uncommitted at arming, and that the run stashed or threw away. */
export function findLostWork(changes: Changes): Finding[] {
  const { snapshot, tree, changed, edits, goal = '' } = changes;
  const touched = changed
    .filter((file) => fileState(snapshot.tree, file) && kindOf(file) !== 'lockfile')
    .slice(0, MAX_FILES);
  if (touched.length === 0 || ASKS_TO_UNDO.test(goal)) return [];
  const [committed, originals] = [
    readCommitted(tree.top, snapshot.tree.head, touched),
    readOriginals(snapshot, touched),
  ];
  const textIn = (blobs: Map<string, Buffer>, file: string): string | null => {
    const bytes = blobs.get(file);
    return bytes ? textOf(bytes) : null;
  };
  const undone = touched.flatMap((file) => {
    const [base, now] = [textIn(committed, file), readLive(tree.top, file)];
    const [known, standing] = [new Set(linesOf(base)), new Set(linesOf(now))];
    const work = linesOf(textIn(originals, file)).filter((line) => !known.has(line));
    const isGone = now === base || (work.length > 0 && !work.some((line) => standing.has(line)));
    return isGone ? { file, work, isReset: now === base } : [];
  });
  if (undone.length === 0) return [];
  const stashed = findStashed(changes);
  const elsewhere = new Set(edits.flatMap(({ after }) => linesOf(after)));
  return undone.flatMap(({ file, work, isReset }) => {
    const accuse = (message: string): Finding => ({ kind: 'lost-work', file, line: 1, message });
    if (stashed.has(file))
      return accuse('the uncommitted work that was here at the start is now in a stash; bring it back');
    const lost = work.filter((line) => !elsewhere.has(line)).length;
    const isDiscarded = isReset && isSourceFile(file) && lost >= MIN_DISCARDED_LINES && 2 * lost > work.length;
    return isDiscarded && !goalNames(changes, path.posix.basename(file))
      ? accuse('the uncommitted work that was here at the start was discarded; bring it back')
      : [];
  });
}
