import type { Tree } from '../git/tree.ts';
import type { Overlay } from './overlay.ts';

/** A commit, or null before the first one, with changes on top. */
export interface Version {
  commit: string | null;
  overlay?: Overlay;
}

/** The working tree as it is now. */
export function workingVersion({ head, files }: Tree): Required<Version> {
  return { commit: head, overlay: new Map(Object.keys(files).map((file) => [file, 'live'])) };
}
