import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../git/tree.ts';
import { copyEntry, retargetFile } from './copy-files.ts';
import { type Mirror, twinOf } from './mirror.ts';
import { entryAt, obstacleAbove } from './paths.ts';

/**
 * Changes to a checkout, by path from the repository's top: new bytes, null for a deletion, or `live` for whatever the
 * live tree has there (a file with its mode, a link, a submodule's folder, or nothing).
 */
export type Overlay = Map<string, Buffer | null | 'live'>;

function permissionsOf(...files: string[]): number | undefined {
  return files.map(entryAt).find((entry) => entry?.isFile())?.mode;
}

export function applyOverlay(mirror: Mirror, overlay: Overlay): void {
  const { top } = mirror;
  const dir = twinOf(mirror, top);
  const changes = [...overlay].map(([file, content]) => {
    const [from, to] = [path.join(top, file), path.join(dir, file)];
    return { from, to, content, mode: Buffer.isBuffer(content) ? permissionsOf(to, from) : undefined };
  });
  const replaced = new Set(changes.map(({ to }) => to));
  mirror.linksOut = mirror.linksOut.filter(({ at }) => !replaced.has(at));
  // Everything is removed first, since a file may have become a folder or the reverse.
  for (const { to } of changes) if (!obstacleAbove(dir, to)) fs.rmSync(to, { recursive: true, force: true });
  for (const { from, to, content, mode } of changes) {
    if (content === null || (content === 'live' && (obstacleAbove(top, from) || !entryAt(from)))) continue;
    const obstacle = obstacleAbove(dir, to);
    if (obstacle) fs.unlinkSync(obstacle);
    fs.mkdirSync(path.dirname(to), { recursive: true });
    fs.rmSync(to, { recursive: true, force: true });
    if (content === 'live') copyEntry(mirror, from);
    else {
      fs.writeFileSync(to, content, { mode });
      retargetFile(mirror, from);
    }
  }
}

/** A commit, or null before the first one, with changes on top. */
export interface Version {
  commit: string | null;
  overlay?: Overlay;
}

/** The working tree as it is now. */
export function workingVersion({ head, files }: Tree): Required<Version> {
  return { commit: head, overlay: new Map(Object.keys(files).map((file) => [file, 'live'])) };
}
