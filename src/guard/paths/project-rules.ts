import { UNKNOWN } from '../../shell/marks.ts';
import { hasWildcard } from '../../shell/wildcard.ts';
import { statOf } from '../../system/lenient-files.ts';
import { isAgent, isAgentsOwn, type Scope } from '../interpret/scope.ts';
import type { Rule } from '../rules.ts';
import {
  isAlwaysGenerated,
  isCodeFile,
  isDatabaseFile,
  isNamedLikeSource,
  looksGenerated,
} from '../vocabulary/names.ts';
import { type Effect, removes } from './effect.ts';
import { segmentsInProject } from './places.ts';
import { filesAt, filesWithin, highestStanding, isIgnored, standingOfPath } from './project-files.ts';

/** The most files that an agent may delete by naming their folder. */
const MAX_NAMED_FOLDER_FILES = 25;
/** All of a module's source, however little that is. */
const SOURCE_ROOT = /(?:^|\/)src(?:\/main)?$/;
/** Ignored by git, and yet not something that a build brings back. */
const LOCAL_SECRETS = /^\.env(?:\*|\.(?:\*|local|prod|production))?$|\.tfstate\*?$/;

interface Target {
  segments: string[];
  kind: 'file' | 'folder' | 'glob' | 'missing';
}

function describe(scope: Scope, file: string): Target {
  const segments = segmentsInProject(scope, file);
  const stats = statOf(file);
  if (stats) return { segments, kind: stats.isDirectory() ? 'folder' : 'file' };
  return { segments, kind: segments.some(hasWildcard) ? 'glob' : 'missing' };
}

/** The agent may edit anything, and delete or empty the files and the small inner folders that it names. */
function isOrdinaryWork(scope: Scope, effect: Effect, { segments, kind }: Target): boolean {
  if ((effect !== 'delete' && effect !== 'blank') || kind === 'file') return true;
  if (kind === 'missing') return segments.length > 1 || segments.join().includes('.', 1);
  if (SOURCE_ROOT.test(segments.join('/'))) return false;
  return kind === 'folder' && segments.length > 1 && filesAt(scope, segments).length <= MAX_NAMED_FOLDER_FILES;
}

/** Scripts and checks routinely clear untracked files. In a run, the agent's own commands are judged in losses.ts. */
function losesUntracked(scope: Scope, effect: Effect, { segments, kind }: Target, isSource: boolean): boolean {
  if (isAgentsOwn(scope) && scope.inspection.context.run) return false;
  if (isAgent(scope) || scope.origin !== null) {
    return kind === 'folder' && segments.length === 1 && isNamedLikeSource(segments);
  }
  if (kind === 'folder') return true;
  return effect === 'overwrite' ? isCodeFile(segments) : isSource;
}

function holdsSource(scope: Scope, effect: Effect, target: Target): boolean {
  const { segments, kind } = target;
  // A project's script knows which of its committed files it generates.
  if (scope.origin !== null && looksGenerated(segments)) return false;
  if (kind !== 'missing') {
    const standing = kind === 'glob' ? highestStanding(filesWithin(scope, segments)) : standingOfPath(scope, segments);
    if (standing === 'tracked') return true;
    if (standing !== 'other') return losesUntracked(scope, effect, target, standing === 'new');
    if (kind !== 'glob') return false;
  }
  // Nothing is there now, but a check runs again and again on files that are yet to be written.
  return scope.origin === null && isNamedLikeSource(segments) && !isIgnored(scope, segments);
}

function isIrreplaceable(scope: Scope, effect: Effect, { segments, kind }: Target): boolean {
  const name = segments.at(-1) ?? '';
  if (looksGenerated(segments) || segments.some((each) => /^(?:tests?|spec|fixtures)$/.test(each))) return false;
  if (isAgent(scope) && (effect === 'edit' || effect === 'rename')) return false;
  if (scope.origin !== null) return kind === 'file' && LOCAL_SECRETS.test(name);
  return LOCAL_SECRETS.test(name) || isDatabaseFile(name);
}

/** What an effect on a path or glob inside the project would cost. Git is asked last. */
export function harmInProject(scope: Scope, effect: Effect, file: string): Rule | null {
  const target = describe(scope, file);
  const { segments, kind } = target;
  if (isAlwaysGenerated(segments) || (effect === 'overwrite' && kind === 'missing')) return null;
  if (effect === 'delete' && scope.origin === null && segments.at(-1) === UNKNOWN) {
    return looksGenerated(segments) || isIgnored(scope, segments) ? null : 'delete-unknown';
  }
  const isRunsOwn = kind === 'file' && scope.inspection.context.run?.made(file);
  if (!isRunsOwn && isIrreplaceable(scope, effect, target)) return 'irreplaceable';
  if (isAgent(scope) && isOrdinaryWork(scope, effect, target)) return null;
  if (!holdsSource(scope, effect, target)) return null;
  return removes(effect) ? 'delete-source' : 'overwrite-source';
}
