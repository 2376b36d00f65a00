import fs from 'node:fs';
import path from 'node:path';
import { STATE_DIR } from '../../project/paths.ts';
import { hasWildcard, matchesGlob } from '../../shell/wildcard.ts';
import { linkStatOf, orAbsent } from '../../system/lenient-files.ts';
import { isAgentsOwn, oncePerCommand, type Scope, spend } from '../interpret/scope.ts';
import { isAlwaysGenerated, TEST_NAME } from '../vocabulary/names.ts';
import { LEFTOVER_FILE, TOOL_FOLDER, TOOL_MARKER, TOOL_PATH, valuablesInOutput } from '../vocabulary/valuables.ts';
import { isWithin, placesOf, segmentsInProject } from './places.ts';
import { declaredOutputs, isBuiltFolder } from './tool-made.ts';
import { type Uncommitted, uncommittedAround } from './uncommitted.ts';
import { type Worth, worthOf } from './worth.ts';

// What a deletion or an overwrite would take that neither git nor a build could bring back.

export type States = Uncommitted['state'][];
export const NOT_IN_GIT: States = ['untracked', 'ignored', 'unversioned'];

const MAX_WALKED_ENTRIES = 200_000;
const ENTRIES_PER_WORK = 200;

const walked = oncePerCommand(() => ({ entries: 0 }));

interface Search {
  scope: Scope;
  /** The part of the target before any wildcard. */
  base: string;
  /** Null unless the target has wildcards. */
  glob: string[] | null;
  stakes: Worth[];
}

function isInTests({ inspection, origin }: Scope): boolean {
  const isTestScript = (key: string): boolean => TEST_NAME.test(/(?:pre|post)?([^\s/]*)$/.exec(key)?.[1] ?? '');
  return (
    inspection.context.as === 'check' ||
    inspection.runsCheck === true ||
    (origin !== null && [...inspection.following].some(isTestScript))
  );
}

function belongsToTools(segments: string[]): boolean {
  if (segments[0] === STATE_DIR || isAlwaysGenerated(segments)) return true;
  return segments.some((name) => TOOL_FOLDER.test(name)) || TOOL_PATH.test(segments.join('/'));
}

function isTargeted({ scope, glob }: Search, file: string): boolean {
  return !glob || matchesGlob([...glob, '**'], segmentsInProject(scope, file));
}

function mayHoldTarget({ scope, glob }: Search, folder: string): boolean {
  const segments = segmentsInProject(scope, folder);
  const start = glob?.slice(0, segments.length);
  return !start || matchesGlob([...start, '**'], segments) || start.includes('**');
}

function isLost(search: Search, file: string, entry: Uncommitted, isBuilt: (file: string) => boolean): boolean {
  const { scope, stakes } = search;
  if (!isTargeted(search, file)) return false;
  if (!stakes.includes(worthOf(file, segmentsInProject(scope, file), entry, isBuilt))) return false;
  const stats = linkStatOf(file);
  return stats !== undefined && !stats.isSymbolicLink() && !scope.inspection.context.run?.made(file);
}

function lostIn(search: Search, entry: Uncommitted): string | undefined {
  const { scope, base } = search;
  let holdsBuild: boolean | undefined;
  const isBuilt = (file: string): boolean => {
    holdsBuild ??= isBuiltFolder(entry.file);
    return holdsBuild || declaredOutputs(scope).some((output) => isWithin(output, file));
  };
  const start = isWithin(entry.file, base) ? base : entry.file;
  if (!linkStatOf(start)?.isDirectory()) return isLost(search, start, entry, isBuilt) ? start : undefined;
  const pending = [start];
  for (const folder of pending) {
    const segments = segmentsInProject(scope, folder);
    if (belongsToTools(segments) || !mayHoldTarget(search, folder)) continue;
    if (walked(scope).entries > MAX_WALKED_ENTRIES) {
      // What is too large to look through is not taken for empty.
      if (segments.some(valuablesInOutput) || scope.inspection.context.run?.made(folder)) continue;
      return folder;
    }
    const children = orAbsent(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    walked(scope).entries += children.length;
    if (entry.state !== 'untracked' && segments.length > 0 && children.some(({ name }) => TOOL_MARKER.test(name)))
      continue;
    for (const child of children) {
      const file = path.join(folder, child.name);
      if (child.isDirectory() && child.name !== '.git') pending.push(file);
      else if (isLost(search, file, entry, isBuilt)) return file;
    }
  }
  return undefined;
}

function lostChange(search: Search, { file }: Uncommitted): string | undefined {
  const { scope, stakes } = search;
  const author = scope.inspection.context.run?.authorOfChanges(file) ?? 'others';
  const isAtStake = stakes.includes('work') && author === 'others' && !LEFTOVER_FILE.test(path.basename(file));
  return isAtStake && isTargeted(search, file) ? file : undefined;
}

function findLoss(scope: Scope, target: string, states: States): string | undefined {
  const { root } = placesOf(scope);
  const segments = segmentsInProject(scope, target);
  const stats = linkStatOf(target);
  const wildcardAt = stats ? -1 : segments.findIndex(hasWildcard);
  if (belongsToTools(segments) || (!stats && wildcardAt < 0)) return undefined;
  if (!stats?.isDirectory() && LEFTOVER_FILE.test(segments.at(-1) ?? '')) return undefined;
  const base = stats ? target : path.join(root, ...segments.slice(0, wildcardAt));
  // A script usually knows what it generates, so only plainly valuable files are kept from it.
  const stakes: Worth[] = isAgentsOwn(scope) ? ['valuable', 'work'] : ['valuable'];
  const search = { scope, base, glob: stats ? null : segments, stakes };
  // A nested repository's own data is in no list of git's.
  const gitAt = segments.indexOf('.git');
  if (gitAt > 0) {
    const dotGit = path.join(root, ...segments.slice(0, gitAt + 1));
    return scope.inspection.context.run?.made(dotGit) ? undefined : dotGit;
  }
  const entries = uncommittedAround(scope, stats && base !== root ? path.dirname(base) : base, root);
  spend(scope, entries.length / ENTRIES_PER_WORK);
  for (const entry of entries) {
    const overlaps = isWithin(base, entry.file) || isWithin(entry.file, base);
    if (!overlaps || !states.includes(entry.state) || belongsToTools(segmentsInProject(scope, entry.file))) continue;
    const lost = entry.state === 'changed' ? lostChange(search, entry) : lostIn(search, entry);
    if (lost) return lost;
  }
  return undefined;
}

/**
 * The first file in `target`, a path or glob in the project, that is in one of `states` and would be lost for good.
 * What the user's own check or test script resets is scratch data, whatever it is called.
 */
export function firstLoss(scope: Scope, target: string, states: States): string | undefined {
  const { collectedResets, usersResets } = scope.inspection;
  if (collectedResets) {
    // A sweep of the whole project names nothing as scratch data.
    if (isInTests(scope) && target !== placesOf(scope).root) collectedResets.add(target);
    return undefined;
  }
  const lost = findLoss(scope, target, states);
  return lost && isInTests(scope) && usersResets?.().has(target) ? undefined : lost;
}
