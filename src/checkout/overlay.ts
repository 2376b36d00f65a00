import fs from 'node:fs';
import path from 'node:path';
import { copyEntry, entryAt, type Move, obstacleAbove } from './paths.ts';

/**
 * Changes to a checkout, by path from the repository's top: new bytes, null for a deletion, or `live` for whatever the
 * live tree has there (a file with its mode, a link, a submodule's folder, or nothing).
 */
export type Overlay = Map<string, Buffer | null | 'live'>;

function permissionsOf(...files: string[]): number | undefined {
  return files.map(entryAt).find((entry) => entry?.isFile())?.mode;
}

export function applyOverlay(move: Move, overlay: Overlay): void {
  const changes = [...overlay].map(([file, content]) => {
    const [from, to] = [path.join(move.top, file), path.join(move.dir, file)];
    return { from, to, content, mode: Buffer.isBuffer(content) ? permissionsOf(to, from) : undefined };
  });
  // Everything is removed first, since a file may have become a folder or the reverse.
  for (const { to } of changes) if (!obstacleAbove(move.dir, to)) fs.rmSync(to, { recursive: true, force: true });
  for (const { from, to, content, mode } of changes) {
    if (content === null || (content === 'live' && (obstacleAbove(move.top, from) || !entryAt(from)))) continue;
    const obstacle = obstacleAbove(move.dir, to);
    if (obstacle) fs.unlinkSync(obstacle);
    fs.mkdirSync(path.dirname(to), { recursive: true });
    fs.rmSync(to, { recursive: true, force: true });
    if (content === 'live') copyEntry(move, from, to);
    else fs.writeFileSync(to, content, { mode });
  }
}
