import fs from 'node:fs';
import path from 'node:path';
import { hasObject, readCommitted } from '../../git/blobs.ts';
import { tryGit } from '../../git/git.ts';
import type { Snapshot } from '../../git/snapshot.ts';
import { changedPaths, fileState, readTree, type Tree } from '../../git/tree.ts';
import { linkStatOf } from '../../system/lenient-files.ts';

export interface SubmoduleChanges {
  /** The submodules that changed, at any depth. */
  submodules: string[];
  /** What each changed file in them held; null if it is new. */
  submoduleOriginals: Map<string, Buffer | null>;
}

/** The commit that a fingerprint has for a submodule, and whether files differed from it. */
function stateIn(tree: Tree, folder: string): { commit: string; wasDirty: boolean } {
  const [, commit, dirt] = /^160000:(\w+)(\+)?/.exec(fileState(tree, folder)?.id ?? '') ?? [];
  const committed = (): string =>
    tryGit(tree.top, ['rev-parse', '-q', '--verify', `${tree.head}:${folder}`]).stdout.trim();
  return { commit: commit ?? committed(), wasDirty: dirt !== undefined };
}

/** To git a submodule is one entry. Its files are compared with the commit that it had at the snapshot. */
export function readSubmodules(snapshot: Snapshot, { top }: Tree, changed: string[]): SubmoduleChanges {
  const found: SubmoduleChanges = { submodules: [], submoduleOriginals: new Map() };
  const search = (before: Tree, files: string[], prefix: string, isUnsure: boolean): void => {
    for (const folder of files.filter((file) => linkStatOf(path.join(before.top, file, '.git')))) {
      const dir = path.join(before.top, folder);
      const [now, { commit, wasDirty }] = [readTree(dir), stateIn(before, folder)];
      if (!now || !commit || !hasObject(dir, commit)) continue;
      // A move to a commit from a remote brings its authors' tests.
      const isUpstream = now.head !== commit && tryGit(dir, ['branch', '-r', '--contains', 'HEAD']).stdout !== '';
      const base = { top: dir, head: isUpstream ? now.head : commit, files: {} };
      // The snapshot has no copies from inside a submodule, so what was uncommitted there is known by its time.
      const since = fs.statSync(snapshot.dir).mtimeMs;
      const isOlder = (file: string): boolean => (linkStatOf(path.join(dir, file))?.ctimeMs ?? 0) <= since;
      const all = changedPaths(base, now);
      const own = all.filter((file) => !(wasDirty || isUnsure) || !isOlder(file));
      const originals = readCommitted(dir, base.head, own);
      found.submodules.push(prefix + folder);
      for (const file of own) found.submoduleOriginals.set(`${prefix}${folder}/${file}`, originals.get(file) ?? null);
      search(base, all, `${prefix}${folder}/`, wasDirty || isUnsure);
    }
  };
  search({ ...snapshot.tree, top }, changed, '', false);
  return found;
}
