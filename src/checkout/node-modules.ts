import fs from 'node:fs';
import path from 'node:path';
import { isInside, listDir, readText, unlessMissing } from '../store/files.ts';
import { parseJson } from '../store/stored.ts';
import { copyEntry, copyLink, entryAt, link, type Move } from './paths.ts';

/** Tools write to these, and they may hold code compiled from the live tree. */
const CACHES = /^\.(?:cache|vite|vitest|tmp|temp)/;

/** The packages in a `node_modules`, as `name` or `@scope/name`, and its other entries. */
function listEntries(folder: string): string[] {
  return listDir(folder)
    .filter((name) => !CACHES.test(name))
    .flatMap((name) => (name.startsWith('@') ? listDir(path.join(folder, name)).map((n) => `${name}/${n}`) : [name]));
}

function isWorkspaceLink(move: Move, file: string): boolean {
  if (!entryAt(file)?.isSymbolicLink()) return false;
  const target = path.resolve(path.dirname(file), fs.readlinkSync(file));
  return isInside(move.top, target) && !path.relative(move.top, target).split(path.sep).includes('node_modules');
}

function requiredBy(folder: string): string[] {
  const manifest = parseJson(readText(path.join(folder, 'package.json')) ?? '') as Record<string, object> | undefined;
  return Object.keys({ ...manifest?.dependencies, ...manifest?.peerDependencies });
}

/** Node resolves from a package's real place, so one that leads to a workspace package has to be in the checkout. */
function usersOfWorkspaces(move: Move, folder: string, names: string[]): Set<string> {
  const reaching = new Set(names.filter((name) => isWorkspaceLink(move, path.join(folder, name))));
  if (reaching.size === 0) return reaching;
  const users = new Map<string, string[]>();
  for (const name of names) {
    for (const needed of requiredBy(path.join(folder, name))) users.set(needed, [...(users.get(needed) ?? []), name]);
  }
  for (const name of reaching) for (const user of users.get(name) ?? []) reaching.add(user);
  return reaching;
}

/** A folder of its own with a link for each package, so that workspace links and `.bin` can lead into the checkout. */
export function borrowNodeModules(move: Move, from: string, to: string): void {
  const folder = unlessMissing(() => fs.realpathSync(from));
  if (!folder) return;
  const names = listEntries(folder);
  const copied = usersOfWorkspaces(move, folder, names).add('.bin');
  fs.mkdirSync(to);
  for (const name of names) {
    const [source, target] = [path.join(folder, name), path.join(to, name)];
    if (name.startsWith('@')) fs.mkdirSync(path.dirname(target), { recursive: true });
    const entry = entryAt(source);
    if (entry?.isSymbolicLink()) copyLink(move, source, target);
    else if (entry?.isFile() || copied.has(name)) copyEntry(move, source, target);
    else link(source, target);
  }
}
