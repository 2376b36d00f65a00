import path from 'node:path';
import { entryAt } from '../../checkout/paths.ts';
import { findCaseRenames } from '../../git/case-renames.ts';
import { diffIndex } from '../../git/diff.ts';
import { git, nulList, splitNul, tryGit } from '../../git/git.ts';
import { headOf } from '../../git/repository.ts';
import { loadSnapshot } from '../../git/snapshot.ts';
import { fileState, requireTree, type Tree } from '../../git/tree.ts';
import { folderOf } from '../../modules/layout.ts';
import { projectAt, STATE_DIR } from '../../project/paths.ts';
import { changedByLaterRuns, readChanges } from '../../run/changes/read-changes.ts';
import { nameFiles, runFlag } from '../../run/report/wording.ts';
import { isFinal, type Run } from '../../run/schema.ts';
import { UsageError } from '../../system/errors.ts';
import { isInside } from '../../system/files.ts';
import { workingState } from '../undo/saved-files.ts';
import type { Workspace } from '../workspace.ts';
import { committedSince, dirtyAtArming, findRivalRun } from './own-run.ts';

const MAX_FILES = 20_000;
const MAX_BYTES = 256 * 1024 * 1024;

export class NothingToShip extends UsageError {}

/** Paths are from the repository's top. */
export interface Selection {
  files: string[];
  /** What changed during the run, but not by its agent. */
  leftOut: string[];
}

export type WorkingTree = Tree & { head: string };

function nameThem(run: Run | null): string {
  return `Name what to commit: realcheck ship ${run ? `${runFlag(run)} ` : ''}-m MESSAGE PATH… ("." is everything).`;
}

export function readWorkingTree(workspace: Workspace): WorkingTree {
  const tree = requireTree(workspace.top);
  return { ...tree, head: tree.head ?? headOf(workspace) };
}

function selfAndFolders(file: string): string[] {
  return file === '' ? [''] : [file, ...selfAndFolders(folderOf(file))];
}

/** Paths are literal: the shell has already expanded any pattern. */
function namedFiles({ top }: Workspace, tree: WorkingTree, paths: string[]): string[] {
  const outside = paths.find((file) => !isInside(top, file));
  if (outside) throw new UsageError(`${outside} is outside the repository ${top}. Name files inside it.`);
  const named = new Set(paths.map((file) => path.relative(top, file).split(path.sep).join('/')));
  const dirty = Object.keys(tree.files);
  const known = new Set(dirty.flatMap(selfAndFolders));
  for (const name of [...named].filter((file) => !known.has(file))) {
    const submodule = selfAndFolders(name).find((folder) => folder && entryAt(path.join(top, folder, '.git')));
    if (submodule && submodule !== name) throw nestedRefusal(submodule);
    if (name.split('/').includes(STATE_DIR))
      throw new UsageError(`Ship never commits its own settings. Commit ${name} with git.`);
    if (!entryAt(path.join(top, name)))
      throw new NothingToShip(`${name} does not exist, here or in HEAD. Check its spelling.`);
  }
  return dirty.filter((file) => selfAndFolders(file).some((name) => named.has(name)));
}

/** A snapshot leaves ignored files out, so old files that the run stopped ignoring would look like its own. */
function ignoredAtArming({ top }: Workspace, tree: Tree, run: Run, files: string[]): string[] {
  if (!files.some((file) => path.basename(file) === '.gitignore')) return [];
  const isOlder = (file: string): boolean => (entryAt(path.join(top, file))?.ctimeMs ?? run.armedAt) < run.armedAt;
  return files.filter((file) => fileState(tree, file)?.added && isOlder(file));
}

/** Git cannot take a later edit out of a file, so it would be committed as the run's. */
function refuseLaterWork(workspace: Workspace, head: string, run: Run, files: string[]): void {
  const later = changedByLaterRuns(workspace.project, run);
  const shared = files.filter((file) => later.has(file));
  if (shared[0] !== undefined) {
    throw new UsageError(`Run ${later.get(shared[0])?.id} has changed ${nameFiles(shared)} since. ${nameThem(run)}`);
  }
  const committed = isFinal(run) ? committedSince(workspace, run, head) : new Set();
  const again = files.filter((file) => committed.has(file));
  if (again.length > 0) {
    throw new UsageError(`${nameFiles(again)} was committed after the run, and has changed again. ${nameThem(run)}`);
  }
}

function filesOfRun(workspace: Workspace, tree: WorkingTree, run: Run | null): Selection {
  if (!run) throw new UsageError(`No run of this session says what changed. ${nameThem(run)}`);
  const snapshot = loadSnapshot(projectAt(run.root), run.snapshot);
  if (!snapshot) throw new UsageError(`The run's snapshot is gone, so its change is not known. ${nameThem(run)}`);
  const rival = findRivalRun(workspace, run);
  if (rival)
    throw new UsageError(
      `Session ${rival.key} also had a run in this working tree, so their files may be mixed. ${nameThem(run)}`,
    );
  const { changed, changedByOthers } = (isFinal(run) ? null : readChanges(projectAt(run.root), run, tree)) ?? run;
  const uncommitted = changed.filter((file) => fileState(tree, file));
  const others = new Set(changedByOthers);
  const files = uncommitted.filter((file) => !others.has(file));
  const shared = [
    ...dirtyAtArming(workspace.top, snapshot, tree.head, files),
    ...ignoredAtArming(workspace, tree, run, files),
  ];
  if (shared.length > 0)
    throw new UsageError(`Uncommitted work from before the run is in ${nameFiles(shared)}. ${nameThem(run)}`);
  refuseLaterWork(workspace, tree.head, run, files);
  return { files, leftOut: uncommitted.filter((file) => others.has(file)) };
}

function nestedRefusal(folder: string): UsageError {
  return new UsageError(
    `${folder} is a submodule or a repository of its own. Commit it with git, and name the other paths.`,
  );
}

function refuseUnfit({ top }: Workspace, tree: Tree, files: string[]): void {
  const nested = files.find((file) => fileState(tree, file)?.id?.startsWith('160000'));
  if (nested) throw nestedRefusal(nested);
  const garbled = files.find((file) => file.includes('\ufffd') && !entryAt(path.join(top, file)));
  if (garbled) throw new UsageError(`The name of ${garbled} is not UTF-8. Rename it, or commit it with git.`);
  if (git(top, ['ls-files', '--unmerged']))
    throw new UsageError('The index has unresolved conflicts. Resolve them first: "git status" lists them.');
  const bytes = (): number => files.reduce((sum, file) => sum + (entryAt(path.join(top, file))?.size ?? 0), 0);
  if (files.length > MAX_FILES || bytes() > MAX_BYTES) {
    throw new UsageError(
      `The change is over ${MAX_FILES} files or 256 MiB. Ship it in parts, or ignore what is generated.`,
    );
  }
}

/** After `git rm --cached`, an ignored file still differs from HEAD, but what it holds now is private. */
function withoutNewlyIgnored({ top }: Workspace, head: string, files: string[]): string[] {
  const untracked = diffIndex(top, head).filter(({ path: file, to }) => !to && workingState(top, file));
  if (untracked.length === 0) return files;
  const input = nulList(untracked.map(({ path: file }) => `./${file}`));
  const ignored = new Set(splitNul(tryGit(top, ['check-ignore', '--no-index', '-z', '--stdin'], { input }).stdout));
  return files.filter((file) => !ignored.has(`./${file}`));
}

/** Either name stands for the whole rename: a case-blind disk cannot hold half of it. */
function withCaseRenames({ top }: Workspace, tree: WorkingTree, files: string[], named: string[]): string[] {
  const chosen = new Set([...files, ...named.map((file) => path.relative(top, file).split(path.sep).join('/'))]);
  const renames = findCaseRenames(top, tree.head, Object.keys(tree.files));
  return [...new Set([...files, ...renames.filter((names) => names.some((name) => chosen.has(name))).flat()])];
}

/** The files to commit: those under the absolute `paths`, else those that the run's agent changed. */
export function selectFiles(workspace: Workspace, tree: WorkingTree, paths: string[], run: Run | null): Selection {
  const { files, leftOut } =
    paths.length > 0 ? { files: namedFiles(workspace, tree, paths), leftOut: [] } : filesOfRun(workspace, tree, run);
  refuseUnfit(workspace, tree, files);
  return { files: withCaseRenames(workspace, tree, withoutNewlyIgnored(workspace, tree.head, files), paths), leftOut };
}
