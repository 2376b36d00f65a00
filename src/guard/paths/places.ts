import fs from 'node:fs';
import path from 'node:path';
import { isInside } from '../../store/files.ts';
import { SCRATCH } from '../shell/marks.ts';
import { type Inspection, resolveIn, type Scope } from '../shell/scope.ts';
import { variable } from '../shell/variables.ts';
import { hasWildcard, matchesGlob } from '../shell/wildcard.ts';
import { orAbsent, statOf } from './contents.ts';

const SYSTEM_TEMP = ['/tmp', '/var/tmp', '/dev/shm', '/private/tmp', '/private/var/tmp', '/private/var/folders'];
const MAX_MISSING_LEVELS = 32;

export interface Places {
  root: string;
  home: string;
  temp: string[];
}

export type Place = 'project' | 'holds-project' | 'temp' | 'outside';

/** The path with the links in its existing part resolved. */
export function realPath(file: string): string {
  let existing = file;
  for (let level = 0; level < MAX_MISSING_LEVELS; level++) {
    const real = statOf(existing) && orAbsent(() => fs.realpathSync.native(existing));
    if (real) return path.join(real, file.slice(existing.length));
    existing = path.dirname(existing);
  }
  return file;
}

const known = new WeakMap<Inspection, Places>();

export function placesOf(scope: Scope): Places {
  const { inspection } = scope;
  const { root, env } = inspection.context;
  let places = known.get(inspection);
  if (!places) {
    const home = variable({ ...scope, variables: {}, machine: { kind: 'local' } }, 'HOME');
    const ownTemp = [env.TMPDIR, env.TEMP, env.TMP, env.RUNNER_TEMP].flatMap((dir) => (dir ? [realPath(dir)] : []));
    places = { root: realPath(path.resolve(root)), home: realPath(home), temp: [...ownTemp, ...SYSTEM_TEMP] };
    known.set(inspection, places);
  }
  return places;
}

export function segmentsOf(file: string): string[] {
  return file.split(/[\\/]/).filter(Boolean);
}

/** Whether `target`, a path or a glob, names `file` or a folder above it. */
export function covers(target: string, file: string): boolean {
  if (!hasWildcard(target)) return isInside(target, file);
  return isInside(target, file) || matchesGlob([...segmentsOf(target), '**'], segmentsOf(file));
}

/** Whether a path or glob picks something of its own below `dir`, rather than all that is there. */
function picksWithin(dir: string, file: string): boolean {
  return isInside(dir, file) && /[^*?./\\]/.test(path.relative(dir, file));
}

export function isSystemTemp(file: string): boolean {
  return SYSTEM_TEMP.some((dir) => picksWithin(dir, file));
}

/** HOME and the project's neighbours keep their protection when they lie in a temp folder themselves. */
function isTemp(file: string, { root, home, temp }: Places): boolean {
  if (covers(file, home)) return false;
  const parent = path.dirname(root);
  const keepsOut = (dir: string): boolean =>
    (isInside(dir, home) && isInside(home, file)) ||
    (parent !== dir && isInside(dir, parent) && isInside(parent, file));
  return !temp.includes(file) && temp.some((dir) => picksWithin(dir, file) && !keepsOut(dir));
}

export function placeOf(file: string, places: Places): Place {
  if (isInside(SCRATCH, file)) return 'temp';
  if (file !== places.root && isInside(places.root, file)) return 'project';
  if (covers(file, places.root)) return 'holds-project';
  return isTemp(file, places) ? 'temp' : 'outside';
}

/** The place of a path as a command writes it. Here the project's root counts as part of it. */
export function placeOfTarget(scope: Scope, target: string): Place {
  const places = placesOf(scope);
  const file = realPath(resolveIn(scope, target));
  return file === places.root ? 'project' : placeOf(file, places);
}
