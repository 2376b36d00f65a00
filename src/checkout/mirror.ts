import os from 'node:os';
import path from 'node:path';
import { isInside } from '../system/files.ts';

/**
 * A temporary folder that repeats the layout of the disk: the copy of `/home/me/app` is `BASE/home/me/app`. So every
 * relative path between two copied folders still holds, and one to anything else leads to no live file.
 */
export interface Mirror {
  base: string;
  /** The top of the user's repository. */
  top: string;
  /** Each name of a live folder that has a copy, with that folder's real path. */
  roots: Map<string, string>;
  /** Links in the copy whose real targets lie outside the roots, and are yet to be made. */
  linksOut: { at: string; target: string }[];
  /** How many more bytes may be copied. */
  room: number;
  /** Live paths that the copy lacks, caches aside. */
  omitted: string[];
  dependencies: CopiedFolder[];
}

/** A live folder, and the times between which it was copied. */
export interface CopiedFolder {
  folder: string;
  files: number;
  startedAt: number;
  endedAt: number;
}

/** Where the copy of a live path is, or would be. */
export function twinOf({ base }: Mirror, livePath: string): string {
  return path.join(base, livePath.replace(/^(\w):/, '$1'));
}

export function isMirrored({ roots }: Mirror, realPath: string): boolean {
  return [...roots.values()].some((root) => isInside(root, realPath));
}

/** A folder is also named from `~` or `$HOME`, and in a URL. */
function spellingsOf(folder: string): string[] {
  const home = os.homedir();
  const fromHome = folder.startsWith(home + path.sep) ? ['~', '$HOME', '${HOME}'] : [];
  return [folder, encodeURI(folder), ...fromHome.map((name) => name + folder.slice(home.length))];
}

/** A path starts after a separator, after `file://` or `sqlite:///`, or after a flag such as `-I`. */
const PATH_START = String.raw`(?:(?<![\w./-])|(?<=://|:///|(?:^|\s)-[A-Za-z]))`;

/** Turns every path into a copied folder towards its copy. */
export function retarget(mirror: Mirror, text: string): string {
  const twins = new Map<string, string>();
  for (const [name, root] of mirror.roots) {
    if (!text.includes(path.basename(name)) && !text.includes(encodeURI(path.basename(name)))) continue;
    const twin = twinOf(mirror, root);
    for (const spelling of spellingsOf(name)) twins.set(spelling, twin);
    if (encodeURI(name) !== name) twins.set(encodeURI(name), encodeURI(twin));
  }
  if (twins.size === 0) return text;
  // The temporary folder may itself lie in the project.
  if (isMirrored(mirror, mirror.base)) twins.set(path.dirname(mirror.base), path.dirname(mirror.base));
  const names = [...twins.keys()].sort((a, b) => b.length - a.length).map((name) => name.replace(/[^\w/]/g, '\\$&'));
  return text.replace(
    new RegExp(`${PATH_START}(?:${names.join('|')})(?![\\w.-])`, 'g'),
    (name) => twins.get(name) ?? name,
  );
}
