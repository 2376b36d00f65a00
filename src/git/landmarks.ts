import path from 'node:path';
import * as z from 'zod/mini';
import { maybeText, number, texts } from '../project/formats/fields.ts';
import { defineFormat, readDerived, writeStored } from '../project/formats/stored.ts';
import { gitDir } from '../project/paths.ts';
import { readText } from '../system/files.ts';
import { tryGit } from './git.ts';
import type { Tree } from './tree.ts';
import type { Shelf } from './vault.ts';

export const LANDMARKS_FILE = 'landmarks.json';

const landmarksSchema = z.object({
  takenAt: number,
  /** HEAD when the snapshot was taken. */
  origin: maybeText,
  /** What every branch and tag named then. Unlike a commit's date, this cannot be set by hand. */
  tips: texts,
  /** `headsOf` the tree when the snapshot was last brought up to date. */
  seen: texts,
  /** When git last wrote files that came from other people. */
  arrivedAt: number,
});
const landmarksFormat = defineFormat(landmarksSchema);

/** What a snapshot knows of the repository's commits. */
export type Landmarks = z.output<typeof landmarksSchema>;

/** The commits that one of git's own files, such as `FETCH_HEAD`, lists. */
export function commitsListedIn(top: string, name: string): string[] {
  return readText(path.join(gitDir(top), name))?.match(/^[\da-f]{40,64}/gm) ?? [];
}

/** HEAD, and what an unfinished merge brings in. */
export function headsOf({ top, head }: Tree): string[] {
  return head ? [head, ...commitsListedIn(top, 'MERGE_HEAD')] : [];
}

export function findLandmarks(tree: Tree): Landmarks {
  const refs = tryGit(tree.top, ['rev-parse', '--branches', '--tags', '--remotes']).stdout.match(/\w+/g) ?? [];
  const seen = headsOf(tree);
  return { takenAt: Date.now(), origin: tree.head, tips: [...new Set([...seen, ...refs])], seen, arrivedAt: 0 };
}

export function storeLandmarks({ dir }: Shelf, landmarks: Landmarks): void {
  writeStored(path.join(dir, LANDMARKS_FILE), landmarksFormat, landmarks);
}

/** Null for a snapshot of an earlier release. */
export function loadLandmarks({ dir }: Shelf): Landmarks | null {
  return readDerived(path.join(dir, LANDMARKS_FILE), landmarksFormat);
}
