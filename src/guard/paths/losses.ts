import fs from 'node:fs';
import path from 'node:path';
import { STATE_DIR } from '../../project/paths.ts';
import { hasWildcard, matchesGlob } from '../../shell/wildcard.ts';
import { linkStatOf, orAbsent } from '../../system/lenient-files.ts';
import { isAgentsOwn, type Scope, spend } from '../interpret/scope.ts';
import { isAlwaysGenerated, TEST_NAME } from '../vocabulary/names.ts';
import { LEFTOVER_FILE, TOOL_FOLDER, TOOL_MARKER, TOOL_PATH, valuablesInOutput } from '../vocabulary/valuables.ts';
import { isWithin, placesOf, segmentsInProject } from './places.ts';
import { type Uncommitted, uncommittedAround } from './uncommitted.ts';
import { worthOf } from './worth.ts';

// What a deletion or an overwrite would take that neither git nor a build could bring back.

export type States = Uncommitted['state'][];
export const NOT_IN_GIT: States = ['untracked', 'ignored', 'unversioned'];

const MAX_WALKED_ENTRIES = 200_000;
const ENTRIES_PER_WORK = 200;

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

/** Whether a file that the command takes is lost for good. `entry` is what git says of it, or of its folder. */
function isLost(scope: Scope, file: string, entry: Uncommitted): boolean {
  const { run } = scope.inspection.context;
  if (entry.state === 'changed') {
    const author = run?.authorOfChanges(file) ?? 'others';
    return isAgentsOwn(scope) && author === 'others' && !LEFTOVER_FILE.test(path.basename(file));
  }
  const worth = worthOf(scope, file, entry);
  // A script usually knows what it generates, so only plainly valuable files are kept from it.
  if (worth === 'output' || (worth === 'work' && !isAgentsOwn(scope))) return false;
  return linkStatOf(file)?.isSymbolicLink() === false && !run?.made(file);
}

/** Searches `start`, which is `entry` or lies in it. `glob` is empty if the command takes all of it. */
function lostIn(scope: Scope, start: string, entry: Uncommitted, glob: string[]): string | undefined {
  const { inspection } = scope;
  const takes = (file: string): boolean =>
    matchesGlob([...glob, '**'], segmentsInProject(scope, file)) && isLost(scope, file, entry);
  if (entry.state === 'changed') return takes(entry.file) ? entry.file : undefined;
  if (!linkStatOf(start)?.isDirectory()) return takes(start) ? start : undefined;
  const pending = [start];
  for (const folder of pending) {
    const segments = segmentsInProject(scope, folder);
    const head = glob.slice(0, segments.length);
    const mayHoldTarget = head.includes('**') || matchesGlob([...head, '**'], segments);
    if (belongsToTools(segments) || !mayHoldTarget) continue;
    if (inspection.walkedEntries > MAX_WALKED_ENTRIES) {
      // What is too large to look through is not taken for empty.
      if (segments.some(valuablesInOutput) || inspection.context.run?.made(folder)) continue;
      return folder;
    }
    const children = orAbsent(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    inspection.walkedEntries += children.length;
    if (entry.state !== 'untracked' && segments.length > 0 && children.some(({ name }) => TOOL_MARKER.test(name)))
      continue;
    for (const child of children) {
      const file = path.join(folder, child.name);
      if (child.isDirectory() && child.name !== '.git') pending.push(file);
      else if (takes(file)) return file;
    }
  }
  return undefined;
}

function findLoss(scope: Scope, target: string, states: States): string | undefined {
  const { root } = placesOf(scope);
  const segments = segmentsInProject(scope, target);
  const stats = linkStatOf(target);
  if (belongsToTools(segments) || (!stats && !segments.some(hasWildcard))) return undefined;
  if (!stats?.isDirectory() && LEFTOVER_FILE.test(segments.at(-1) ?? '')) return undefined;
  // A nested repository's own data is in no list of git's.
  const gitAt = segments.indexOf('.git');
  if (gitAt > 0) {
    const dotGit = path.join(root, ...segments.slice(0, gitAt + 1));
    return scope.inspection.context.run?.made(dotGit) ? undefined : dotGit;
  }
  const base = stats ? target : path.join(root, ...segments.slice(0, segments.findIndex(hasWildcard)));
  const entries = uncommittedAround(scope, stats && base !== root ? path.dirname(base) : base);
  spend(scope, entries.length / ENTRIES_PER_WORK);
  for (const entry of entries) {
    const start = isWithin(entry.file, base) ? base : entry.file;
    if (!isWithin(base, start) || !states.includes(entry.state)) continue;
    if (belongsToTools(segmentsInProject(scope, entry.file))) continue;
    const lost = lostIn(scope, start, entry, stats ? [] : segments);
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
  return lost && isInTests(scope) && usersResets?.(scope).has(target) ? undefined : lost;
}
