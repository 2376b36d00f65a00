import path from 'node:path';
import { holdsLocalSecrets, isAlwaysGenerated, isNamedLikeSource, looksGenerated } from '../rules/names.ts';
import type { Rule } from '../rules/reasons.ts';
import { type Scope, UNKNOWN } from '../shell/scope.ts';
import { hasWildcard } from '../shell/wildcard.ts';
import { statOf } from './contents.ts';
import type { Effect } from './judge.ts';
import { placesOf, segmentsOf } from './places.ts';
import { isIgnored, standingOfGlob, standingOfPath } from './project-files.ts';

interface Target {
  segments: string[];
  kind: 'file' | 'folder' | 'glob' | 'missing';
}

function describe(scope: Scope, file: string): Target {
  const segments = segmentsOf(path.relative(placesOf(scope).root, file));
  const stats = statOf(file);
  if (stats) return { segments, kind: stats.isDirectory() ? 'folder' : 'file' };
  return { segments, kind: segments.some(hasWildcard) ? 'glob' : 'missing' };
}

/** The agent may edit anything, and delete what it names, short of a top-level folder of tracked files. */
function isOrdinaryWork(effect: Effect, { segments, kind }: Target): boolean {
  if (effect !== 'delete' || kind === 'file') return true;
  if (kind === 'missing') return segments.length > 1 || segments.join().includes('.');
  return kind === 'folder' && segments.length > 1;
}

function holdsSource(scope: Scope, effect: Effect, { segments, kind }: Target): boolean {
  const isAgent = scope.inspection.context.as === 'agent';
  if (kind !== 'missing') {
    const standing = kind === 'glob' ? standingOfGlob(scope, segments) : standingOfPath(scope, segments);
    if (standing === 'tracked' || (standing === 'new' && !isAgent)) return true;
    if (kind !== 'glob' || standing === 'new') return false;
  }
  // Nothing is there now, but a check runs again and again on files that are yet to be written.
  const isJudgedByName = scope.origin === null && (effect !== 'overwrite' || kind === 'glob');
  return isJudgedByName && isNamedLikeSource(segments) && !isIgnored(scope, segments);
}

/** What deleting, renaming or overwriting a path or glob inside the project would cost. Git is asked last. */
export function harmInProject(scope: Scope, effect: Effect, file: string): Rule | null {
  const target = describe(scope, file);
  const { segments, kind } = target;
  const name = segments.at(-1) ?? '';
  if (isAlwaysGenerated(segments) || (effect === 'overwrite' && kind === 'missing')) return null;
  if (effect === 'delete' && scope.origin === null && name === UNKNOWN) {
    return looksGenerated(segments) || isIgnored(scope, segments) ? null : 'delete-unknown';
  }
  const isAgent = scope.inspection.context.as === 'agent';
  const losesSecrets = holdsLocalSecrets(name) && !looksGenerated(segments) && (effect === 'delete' || !isAgent);
  if (losesSecrets && (scope.origin === null || kind === 'file')) return 'local-secrets';
  if ((isAgent && isOrdinaryWork(effect, target)) || !holdsSource(scope, effect, target)) return null;
  return effect === 'overwrite' ? 'overwrite-source' : 'delete-source';
}
