import fs from 'node:fs';
import path from 'node:path';
import { git, splitNul } from '../git/git.ts';
import { errorCode } from '../store/errors.ts';
import { isInside, listDir } from '../store/files.ts';
import { borrowNodeModules } from './node-modules.ts';
import { copyEntry, entryAt, link, type Move, obstacleAbove } from './paths.ts';

/** Ignored files past these limits are data or caches rather than build output, and are left out. */
const MAX_COPIED_BYTES = 512 * 1024 * 1024;
const MAX_FILES_PER_FOLDER = 20_000;
const NEVER_COPIED =
  /^(?:\.realcheck|\.claude|\.codex|\.gemini|__pycache__|\.[\w-]*cache|\.tox|\.nox|\.gradle|coverage)$/;
/** Dependencies that find the project from their own real place, so that a link would lead back to the live tree. */
const COPIED_DEPENDENCIES = /(?:^|\/)(?:vendor|\.bundle|\.yarn)(?:\/|$)|(?:^|\/)\.pnp\.[\w.]+$|\.egg-info$/;

/** CMake's and Meson's build folders hold the live tree's full path, and would build that. */
const PINNED_BUILDS = ['CMakeCache.txt', 'meson-private'];
const LONG_AGO = new Date('2000-01-01');

type Borrow = (move: Move, from: string, to: string) => void;

/** Cargo would take a shared folder's artifacts for the live tree's own, so it gets a copy of the compiled libraries. */
function copyCargoTarget(_move: Move, from: string, to: string): void {
  fs.mkdirSync(to);
  const isLibrary = (file: string): boolean =>
    path.basename(path.dirname(file)) !== 'deps' || path.extname(file) !== '';
  const parts = listDir(from).flatMap((profile) => ['.fingerprint', 'build', 'deps'].map((part) => [profile, part]));
  for (const part of parts.filter((names) => fs.existsSync(path.join(from, ...names)))) {
    const options = { recursive: true, preserveTimestamps: true, mode: fs.constants.COPYFILE_FICLONE };
    fs.cpSync(path.join(from, ...part), path.join(to, ...part), { ...options, filter: isLibrary });
  }
}

function dependencyKind(file: string, from: string): Borrow | null {
  const has = (name: string): boolean => fs.existsSync(path.join(from, name));
  if (path.basename(file) === 'node_modules') return borrowNodeModules;
  if (has('pyvenv.cfg') || has('conda-meta')) return (_move, venv, to) => link(venv, to);
  if (path.basename(file) === 'target' && has('../Cargo.toml')) return copyCargoTarget;
  return COPIED_DEPENDENCIES.test(file) ? copyEntry : null;
}

const isCopied = (file: string): boolean => !NEVER_COPIED.test(path.basename(file));

/** The bytes under a path, or infinity once it passes a limit. */
function sizeOf(root: string, maxBytes: number): number {
  const pending = [root];
  let bytes = 0;
  for (const file of pending) {
    const entry = entryAt(file);
    bytes += entry?.size ?? 0;
    if (bytes > maxBytes || pending.length > MAX_FILES_PER_FOLDER) return Infinity;
    if (entry?.isDirectory()) for (const name of fs.readdirSync(file)) pending.push(path.join(file, name));
  }
  return bytes;
}

/** Copies while there is room. A copy is dated long ago, so that a build tool makes it again from the checkout. */
function outputCopier(): Borrow {
  let room = MAX_COPIED_BYTES;
  const wanted = (file: string): boolean =>
    isCopied(file) && !PINNED_BUILDS.some((name) => fs.existsSync(path.join(file, name)));
  return (move, from, to) => {
    try {
      const bytes = wanted(from) ? sizeOf(from, room) : Infinity;
      if (bytes > room) return;
      room -= bytes;
      copyEntry(move, from, to, { wanted, modified: LONG_AGO });
    } catch (error) {
      // What the user cannot read, such as a container's volume, their check cannot read either.
      if (errorCode(error) !== 'EACCES') throw error;
    }
  };
}

/** The ignored files, and the folders that hold nothing else, by path from the top. Parents come first. */
export function listIgnored(top: string): string[] {
  return splitNul(git(top, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])).map(
    (file) => file.replace(/\/$/, ''),
  );
}

export function borrowIgnored(move: Move, copyIgnored: boolean): void {
  const borrowed: string[] = [];
  // The temporary folder itself may lie in an ignored folder of the project.
  const ignored = listIgnored(move.top).filter(
    (file) => file.split('/').every(isCopied) && !isInside(path.join(move.top, file), move.dir),
  );
  const dependencies = ignored.map((file) => ({ file, borrow: dependencyKind(file, path.join(move.top, file)) }));
  const copyOutput = outputCopier();
  const output = copyIgnored ? ignored.map((file) => ({ file, borrow: copyOutput })) : [];
  for (const { file, borrow } of [...dependencies, ...output]) {
    const to = path.join(move.dir, file);
    if (!borrow || entryAt(to) || obstacleAbove(move.dir, to)) continue;
    fs.mkdirSync(path.dirname(to), { recursive: true });
    borrow(move, path.join(move.top, file), to);
    borrowed.push(file);
  }
  // A pattern such as `.venv/` does not match the link that now stands there.
  fs.mkdirSync(path.join(move.dir, '.git/info'), { recursive: true });
  fs.writeFileSync(path.join(move.dir, '.git/info/exclude'), borrowed.map((file) => `/${file}\n`).join(''));
}
