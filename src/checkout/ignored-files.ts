import fs from 'node:fs';
import path from 'node:path';
import { listIgnored, listUnignored, listUntracked } from '../git/list-files.ts';
import { ALL_HOSTS } from '../hosts/index.ts';
import { isInside } from '../system/files.ts';
import { entriesOf } from '../system/lenient-files.ts';
import { copyEntry, sizeOf } from './copy-files.ts';
import { copyDependency, isDependency, isNodeCache, isPythonEnvironment } from './dependencies.ts';
import { type Mirror, twinOf } from './mirror.ts';
import { entryAt, obstacleAbove, walk } from './paths.ts';

/**
 * What an ignored path is to a check. `data` is whatever else it may read, generated code included. `build` output is
 * made from the live source, and so can stand in for source that a copy lacks.
 */
export type IgnoredKind = 'settings' | 'dependencies' | 'data' | 'build';

export interface Ignored {
  /** From the top. */
  file: string;
  kind: IgnoredKind;
}

/** Dependencies aside, what passes these limits is left out. */
const MAX_COPIED_BYTES = 512 * 1024 * 1024;
const MAX_FILES_PER_FOLDER = 20_000;
/** As measured on ext4, which has no reflinks. */
const [MS_PER_ENTRY, BYTES_PER_MS] = [0.1, 1024 * 1024];
const MAX_FILES_SAMPLED = 2000;
const NEVER_COPIED =
  /^(?:\.realcheck|__pycache__|\.[\w-]*cache|\.tox|\.nox|\.gradle|\.turbo|\.nx|coverage|\.DS_Store)$/;
/** CMake's and Meson's build folders hold the live tree's full path, and would build that. */
const PINNED_BUILDS = ['CMakeCache.txt', 'meson-private'];
const SETTINGS =
  /(?:^|[/._-])(?:env(?:rc)?|conf(?:ig)?s?|settings|secrets?|credentials|local|instance|npmrc|database)(?:[/._-]|$)/i;
const BUILD_OUTPUT = /(?:^|\/)(?:dist|_?build|out|target|obj|\.(?:next|nuxt|output|svelte-kit))(?:\/|$)|\.tsbuildinfo$/;
const COMPILED = /\.(?:[cm]?js|d\.[cm]?ts|map|o|obj|a|so|dylib|dll|class|beam|wasm)$/;
const COMPILED_FROM = /\.(?:[cm]?[jt]sx?|vue|svelte|coffee|c|cc|cpp|cxx|pyx|rs|java|kt|scala|cs|ex|erl)$/;
const NEVER_COMMITTED = /^(?:node_modules|\.env(?:rc|(?:\.\w+)?\.local)?)$/;
const LONG_AGO = new Date('2000-01-01');

const stemOf = (file: string): string => path.basename(file).split('.', 1)[0] ?? '';

export const isCache = (file: string): boolean =>
  NEVER_COPIED.test(path.basename(file)) || ALL_HOSTS.some(({ folder }) => folder === path.basename(file));

/** Installed packages and one machine's settings are nobody's uncommitted work, even where no rule ignores them. */
function listUnignoredLocals(top: string): string[] {
  return listUntracked(top).filter(
    (file) => NEVER_COMMITTED.test(path.basename(file)) || isPythonEnvironment(path.join(top, file)),
  );
}

/** Whether it is, or holds, a compiled file named like one of the project's sources. */
function holdsCompiledSource(root: string, sourceStems: Set<string>): boolean {
  const pending = [root];
  for (const file of pending) {
    if (COMPILED.test(file) && sourceStems.has(stemOf(file))) return true;
    if (pending.length < MAX_FILES_SAMPLED) for (const name of entriesOf(file)) pending.push(path.join(file, name));
  }
  return false;
}

/** Whether anything at or under a path, caches aside, was written after a time. */
export function isChangedSince(root: string, timeMs: number): boolean {
  const entries = walk(root, (file) => !isCache(file) && !isNodeCache(file));
  for (const [, { ctimeMs }] of entries) if (ctimeMs > timeMs) return true;
  return false;
}

/** The ignored paths that a copy may need, caches aside. */
export function classifyIgnored(top: string): Ignored[] {
  const listed = [...listIgnored(top), ...listUnignoredLocals(top)].filter((file) => !file.split('/').some(isCache));
  // Git also lists a folder that is not ignored itself, and then each ignored path in it.
  const parents = new Set(listed.map((file) => path.posix.dirname(file)));
  const files = listed.filter((file) => !parents.has(file) || isDependency(top, file));
  const sources = files.length > 0 ? listUnignored(top).filter((file) => COMPILED_FROM.test(file)) : [];
  const sourceStems = new Set(sources.map(stemOf));
  const kindOf = (file: string): IgnoredKind => {
    if (isDependency(top, file)) return 'dependencies';
    if (BUILD_OUTPUT.test(file)) return 'build';
    const isSettings = SETTINGS.test(file);
    if (isSettings && !COMPILED.test(file)) return 'settings';
    if (holdsCompiledSource(path.join(top, file), sourceStems)) return 'build';
    return isSettings ? 'settings' : 'data';
  };
  return files.map((file) => ({ file, kind: kindOf(file) }));
}

/** About how long the dependencies take to copy, or infinity once that passes the limit. */
export function copyTimeMs(top: string, limitMs: number): number {
  let timeMs = 0;
  for (const { file } of classifyIgnored(top).filter(({ kind }) => kind === 'dependencies')) {
    for (const [, { size }] of walk(path.join(top, file), (entry) => !isNodeCache(entry))) {
      timeMs += MS_PER_ENTRY + size / BYTES_PER_MS;
      if (timeMs > limitMs) return Infinity;
    }
  }
  return timeMs;
}

/** Copies the ignored paths of these kinds, in the order of the kinds, but none over a file of the checkout. */
export function copyIgnored(mirror: Mirror, ignored: Ignored[], kinds: IgnoredKind[]): void {
  const dir = twinOf(mirror, mirror.top);
  const wanted = (file: string): boolean => {
    if (isCache(file)) return false;
    const isPinned = PINNED_BUILDS.some((name) => fs.existsSync(path.join(file, name)));
    if (isPinned) mirror.omitted.push(file);
    return !isPinned;
  };
  const copied: string[] = [];
  let room = MAX_COPIED_BYTES;
  mirror.omitted.push(...ignored.filter(({ kind }) => !kinds.includes(kind)).map(({ file }) => file));
  for (const { file, kind } of kinds.flatMap((next) => ignored.filter((entry) => entry.kind === next))) {
    const [from, to] = [path.join(mirror.top, file), path.join(dir, file)];
    // The temporary folder itself may lie in an ignored folder of the project.
    if (entryAt(to) || obstacleAbove(dir, to) || isInside(from, dir)) continue;
    const bytes = kind === 'dependencies' ? 0 : sizeOf(from, { bytes: room, files: MAX_FILES_PER_FOLDER }, wanted);
    if (bytes > room) {
      mirror.omitted.push(from);
      continue;
    }
    room -= bytes;
    fs.mkdirSync(path.dirname(to), { recursive: true });
    // An old date makes a build tool build its output again, from the checkout.
    if (kind === 'dependencies') copyDependency(mirror, from);
    else copyEntry(mirror, from, { wanted, modified: LONG_AGO });
    copied.push(file);
  }
  // The user's own rules in `.git/info/exclude` do not apply in the checkout.
  fs.mkdirSync(path.join(dir, '.git/info'), { recursive: true });
  fs.writeFileSync(path.join(dir, '.git/info/exclude'), copied.map((file) => `/${file}\n`).join(''));
}
