import path from 'node:path';
import { listPresent } from '../git/list-files.ts';
import { fieldsOf } from '../hosts/event.ts';
import { kindOf } from '../languages/file-kinds.ts';
import { nearestTests } from '../modules/nearest-tests.ts';
import { parseJson } from '../project/formats/stored.ts';
import { findUp } from '../project/paths.ts';
import { smallText } from '../system/lenient-files.ts';

const { basename, dirname } = path.posix;

/** Each package below the top, with the names by which a task runner may call it. */
function namesByFolder(top: string): Map<string, unknown[]> {
  const names = new Map<string, unknown[]>();
  for (const file of listPresent(top).filter((name) => /\/(?:package\.json|project\.json|moon\.yml)$/.test(name))) {
    const folder = dirname(file);
    const { name = basename(folder) } = fieldsOf(parseJson(smallText(path.join(top, file)) ?? ''));
    names.set(folder, [...(names.get(folder) ?? []), name]);
  }
  return names;
}

/**
 * Whether a cache may have replayed a task that the change concerns: its package holds a changed file or a test that
 * reaches one, or a file outside every package changed. Without a list of changes, or a known package, it may have.
 */
export function mayBeStale(replayed: string[], cwd: string, readChanged?: () => string[] | null): boolean {
  if (replayed.length === 0) return false;
  const top = findUp(cwd, '.git');
  const changed = readChanged?.()?.filter((file) => kindOf(file) !== 'doc');
  if (!top || !changed) return true;
  if (changed.length === 0) return false;
  const packages = [...namesByFolder(top)];
  if (!replayed.every((name) => packages.some(([, names]) => names.includes(name)))) return true;
  const isSuspect = (file: string): boolean => {
    const owners = packages.filter(([folder]) => file.startsWith(`${folder}/`));
    return owners.length === 0 || owners.some(([, names]) => replayed.some((name) => names.includes(name)));
  };
  return changed.some(isSuspect) || nearestTests(top, changed).some(isSuspect);
}
