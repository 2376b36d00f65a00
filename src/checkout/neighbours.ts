import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { tryGit } from '../git/git.ts';
import { isInside, readText } from '../system/files.ts';
import { entriesOf } from '../system/lenient-files.ts';
import { findProgram } from '../system/process/programs.ts';
import { copyEntry, link, type SizeLimit, sizeOf } from './copy-files.ts';
import { copyDependency, isCargoTarget, isPythonEnvironment } from './dependencies.ts';
import { isCache } from './ignored-files.ts';
import { isMirrored, type Mirror, retarget, twinOf } from './mirror.ts';
import { entryAt, obstacleAbove, realPath } from './paths.ts';

// What a project uses from outside its repository is copied too, since a check may write to it.

const NEIGHBOUR_LIMIT: SizeLimit = { bytes: 2 * 1024 ** 3, files: 200_000 };
const PATH_UPWARDS = String.raw`(\.\./)+[[:alnum:]_@][[:alnum:]_.@+-]*`;
const MAX_SCRIPT_BYTES = 64 * 1024;
const WORD = /[^\s'"`;&|<>()=]+/g;
const IN_COMMAND = /(?:\.\.\/)+[\w@][\w.@+-]*/g;

/** Copies a file or folder outside the repository, unless it holds the project or is too large. */
export function copyNeighbour(mirror: Mirror, name: string): void {
  const real = realPath(name);
  if (!real || isInside(real, mirror.top) || isInside(real, mirror.base)) return;
  if (!isMirrored(mirror, real)) {
    const isDependency = path.basename(real) === 'node_modules' || isPythonEnvironment(real);
    const isNew = (file: string): boolean => !isCache(file) && !isCargoTarget(file) && !copiedBefore.has(file);
    const copiedBefore = new Set(mirror.roots.values());
    if (!isDependency && sizeOf(real, NEIGHBOUR_LIMIT, isNew) === Infinity) {
      mirror.omitted.push(real);
      return;
    }
    mirror.roots.set(real, real);
    fs.mkdirSync(path.dirname(twinOf(mirror, real)), { recursive: true });
    if (isDependency) copyDependency(mirror, real);
    else copyEntry(mirror, real, { wanted: isNew, modified: 'kept' });
    if (!isDependency && entryAt(real)?.isDirectory())
      for (const next of namedUpwards(real, real)) copyNeighbour(mirror, next);
  }
  if (name === real || isMirrored(mirror, name)) return;
  mirror.roots.set(name, real);
  const alias = twinOf(mirror, name);
  if (entryAt(alias) || obstacleAbove(mirror.base, alias)) return;
  fs.mkdirSync(path.dirname(alias), { recursive: true });
  link(twinOf(mirror, real), alias, real);
}

/** A path that goes further up, or to a system folder, is taken for a test's input, such as `../../../etc/passwd`. */
function isNearby(top: string, found: string): boolean {
  const parent = path.dirname(found);
  if (parent === path.dirname(parent)) return fs.existsSync(path.join(found, '.git'));
  return parent === path.dirname(top) || parent === path.resolve(top, '../..');
}

/** The paths outside `liveTop` that the files in `dir` name, as in `file:../library`. */
export function namedUpwards(dir: string, liveTop: string): string[] {
  const search = ['grep', '--no-index', '--exclude-standard', '--no-color', '--no-line-number', '--no-column', '-IEoz'];
  const { stdout } = tryGit(dir, [...search, '-e', PATH_UPWARDS, '--', '.', ':!*.md', ':!*node_modules/*']);
  const named = [...new Set(stdout.split('\n'))].flatMap((row) => {
    const [file = '', mention] = row.split('\0');
    if (!mention) return [];
    const fromFile = path.resolve(liveTop, path.dirname(file), mention);
    if (!isInside(liveTop, fromFile)) return [fromFile];
    // An import leaves out the extension. A script's path that leads nowhere from its folder is meant from the top.
    const stem = path.parse(fromFile).name;
    const leadsInside = entriesOf(path.dirname(fromFile)).some((name) => name.startsWith(stem));
    return leadsInside ? [] : [path.resolve(liveTop, mention)];
  });
  return [...new Set(named)].filter((found) => isNearby(liveTop, found));
}

/** The paths that commands name upwards from their directory. */
export function namedByCommands(cwd: string, commands: string[]): string[] {
  return commands.flatMap((command) => command.match(IN_COMMAND) ?? []).map((name) => path.resolve(cwd, name));
}

/** The scripts outside the copy that commands start, by path or from PATH, and that would lead back to the live tree. */
export function scriptsLeadingBack(mirror: Mirror, commands: string[], searchPath: string | undefined): string[] {
  const words = commands.flatMap((command) => command.match(WORD) ?? []);
  const files = words.flatMap((word) => {
    const name = word.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => os.homedir());
    return path.isAbsolute(name) ? name : (findProgram(name, searchPath) ?? []);
  });
  return files.filter((file) => {
    const entry = entryAt(realPath(file) ?? file);
    if (!entry?.isFile() || entry.size > MAX_SCRIPT_BYTES || isMirrored(mirror, file)) return false;
    const text = readText(file) ?? '';
    return retarget(mirror, text) !== text;
  });
}

/** Node looks for packages in every folder above. */
export function nodeModulesAbove(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [] : [path.join(parent, 'node_modules'), ...nodeModulesAbove(parent)];
}

/** A device, a socket or an installed program, such as a venv's Python, works only in its own place. */
function worksOnlyInPlace(target: string): boolean {
  const entry = entryAt(target);
  return entry !== null && !entry.isDirectory() && (!entry.isFile() || (entry.mode & 0o111) !== 0);
}

/** Makes each link that left the copy lead to a copy of its target. */
export function copyLinkTargets(mirror: Mirror): void {
  for (const { at, target } of mirror.linksOut) {
    if (entryAt(at) || !entryAt(path.dirname(at))) continue;
    const staysInPlace = !isMirrored(mirror, target) && worksOnlyInPlace(target);
    // A package in a store finds its own dependencies beside it.
    const store = /^.*[\\/]node_modules(?=[\\/](?:@[^\\/]+[\\/])?[^\\/]+$)/.exec(target)?.[0];
    if (!staysInPlace) copyNeighbour(mirror, store ?? target);
    link(staysInPlace ? target : twinOf(mirror, target), at, target);
  }
}
