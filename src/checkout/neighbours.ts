import fs from 'node:fs';
import path from 'node:path';
import { findUp } from '../store/project.ts';
import { borrowNodeModules } from './node-modules.ts';
import { link, type Move } from './paths.ts';

/** A folder with more entries than this is no place where related projects lie side by side. */
const MAX_NEIGHBOURS = 200;

function listEntries(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // A home's parent is often closed to its users.
    return [];
  }
}

/** Makes dependencies outside the repository reachable: `../library`, and a `node_modules` further up. */
export function borrowNeighbours(move: Move): void {
  const [parent, twin] = [path.dirname(move.top), path.dirname(move.dir)];
  const holder = findUp(parent, 'node_modules');
  if (holder) borrowNodeModules(move, path.join(holder, 'node_modules'), path.join(twin, 'node_modules'));
  const entries = listEntries(parent);
  if (entries.length > MAX_NEIGHBOURS) return;
  for (const { name } of entries.filter((entry) => entry.isDirectory())) {
    if (!fs.existsSync(path.join(twin, name))) link(path.join(parent, name), path.join(twin, name));
  }
}
