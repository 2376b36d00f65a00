import fs from 'node:fs';
import path from 'node:path';
import { SCRATCH } from '../../shell/marks.ts';
import { hasWildcard, matchesGlob } from '../../shell/wildcard.ts';
import { orAbsent } from '../../system/lenient-files.ts';
import { isLocal, oncePerCommand, resolveIn, type Scope } from '../interpret/scope.ts';
import { variable } from '../interpret/variables.ts';

const SYSTEM_TEMP = ['/tmp', '/var/tmp', '/dev/shm', '/private/tmp', '/private/var/tmp', '/private/var/folders'];

type Place = 'project' | 'holds-project' | 'temp' | 'outside';

/** The path with the links in its existing part resolved. On a case-blind disk, that is the spelling that git knows. */
export const resolveLinks: (scope: Scope, file: string) => string = oncePerCommand((scope, file) => {
  const parent = path.dirname(file);
  const real = fs.existsSync(file) ? orAbsent(() => fs.realpathSync.native(file)) : undefined;
  return real ?? (parent === file ? file : path.join(resolveLinks(scope, parent), path.basename(file)));
});

export const placesOf = oncePerCommand((scope): { root: string; home: string; temp: string[] } => {
  const { root, env } = scope.inspection.context;
  const real = (dir: string): string => resolveLinks(scope, path.resolve(dir));
  const home = variable({ ...scope, variables: {}, machine: { kind: 'local' } }, 'HOME');
  const ownTemp = [env.TMPDIR, env.TEMP, env.TMP, env.RUNNER_TEMP].flatMap((dir) => (dir ? [real(dir)] : []));
  return { root: real(root), home: real(home), temp: [...ownTemp, ...SYSTEM_TEMP] };
});

/** The real, absolute path of a path as a command writes it. */
export const realFile = (scope: Scope, target: string): string => resolveLinks(scope, resolveIn(scope, target));

/** `isInside` for paths that are already absolute and normal, at a small part of its cost. */
export function isWithin(dir: string, file: string): boolean {
  return (
    file.startsWith(dir) && (file.length === dir.length || file[dir.length] === path.sep || dir.endsWith(path.sep))
  );
}

/** The segments of a path below the project's root. */
export function segmentsInProject(scope: Scope, file: string): string[] {
  return segmentsOf(file.slice(placesOf(scope).root.length));
}

export function segmentsOf(file: string): string[] {
  return file.split(/[\\/]/).filter(Boolean);
}

/** The segments whose names describe a path. The folders above an absolute one, such as /tmp, say nothing of it. */
export function namedSegments(target: string): string[] {
  return segmentsOf(target).slice(path.isAbsolute(target) ? -1 : 0);
}

/** Whether `target`, a path or a glob, names `file` or a folder above it. */
export function covers(target: string, file: string): boolean {
  if (isWithin(target, file)) return true;
  return hasWildcard(target) && matchesGlob([...segmentsOf(target), '**'], segmentsOf(file));
}

/** Whether a path or glob picks something of its own below `dir`, rather than all that is there. */
function picksWithin(dir: string, file: string): boolean {
  return isWithin(dir, file) && /[^*?./\\]/.test(file.slice(dir.length));
}

export function isSystemTemp(file: string): boolean {
  return SYSTEM_TEMP.some((dir) => picksWithin(dir, file));
}

/** HOME and the project's neighbours keep their protection when they lie in a temp folder themselves. */
function isTemp(scope: Scope, file: string): boolean {
  const { root, home, temp } = placesOf(scope);
  if (covers(file, home)) return false;
  const parent = path.dirname(root);
  const keepsOut = (dir: string): boolean =>
    (isWithin(dir, home) && isWithin(home, file)) ||
    (parent !== dir && isWithin(dir, parent) && isWithin(parent, file));
  return !temp.includes(file) && temp.some((dir) => picksWithin(dir, file) && !keepsOut(dir));
}

export function placeOf(scope: Scope, file: string): Place {
  const { root } = placesOf(scope);
  if (isWithin(path.resolve(SCRATCH), file)) return 'temp';
  if (isWithin(root, file)) return 'project';
  if (covers(file, root)) return 'holds-project';
  return isTemp(scope, file) ? 'temp' : 'outside';
}

/** The place of a path as a command writes it. */
export const placeOfTarget = (scope: Scope, target: string): Place => placeOf(scope, realFile(scope, target));

export const isLocalTemp = (scope: Scope, target: string): boolean =>
  isLocal(scope) && placeOfTarget(scope, target) === 'temp';
