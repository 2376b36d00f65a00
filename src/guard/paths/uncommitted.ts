import path from 'node:path';
import { splitNul, tryGit } from '../../git/git.ts';
import { findUp } from '../../project/paths.ts';
import { orAbsent } from '../../system/lenient-files.ts';
import { isAgentsOwn, isLocal, oncePerCommand, resolveIn, type Scope } from '../interpret/scope.ts';
import { refuse } from '../verdict.ts';
import { isWithin, placesOf, realFile } from './places.ts';

/** A file that git could not bring back as it is, or a folder of such files. */
export interface Uncommitted {
  file: string;
  /** `unversioned` is outside any repository. `deleted` has nothing to lose, not even in the index. */
  state: 'changed' | 'deleted' | 'untracked' | 'ignored' | 'unversioned';
}

const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored=matching'];
const STATES: Record<string, Uncommitted['state']> = {
  '??': 'untracked',
  '!!': 'ignored',
  ' D': 'deleted',
  'D ': 'deleted',
};

const askGit = oncePerCommand((_, top): Uncommitted[] | null => {
  const { ok, stdout } = tryGit(top, STATUS);
  if (!ok) return null;
  return splitNul(stdout).map((row) => ({
    file: path.resolve(top, row.slice(3)),
    state: STATES[row.slice(0, 2)] ?? 'changed',
  }));
});

/** What is uncommitted in the innermost repository around `folder`. Git is asked once per command and repository. */
export function uncommittedAround(scope: Scope, folder: string): Uncommitted[] {
  const { root } = placesOf(scope);
  const top = orAbsent(() => findUp(folder, '.git'));
  const entries = top && askGit(scope, top);
  const seesProject = entries && !entries.some(({ file, state }) => state === 'ignored' && isWithin(file, root));
  return seesProject ? entries : [{ file: root, state: 'unversioned' }];
}

/** Whether a file or folder holds anything uncommitted that is not certainly the agent's own. */
export function holdsOthersChanges(scope: Scope, target: string): boolean {
  const { root } = placesOf(scope);
  const { run } = scope.inspection.context;
  const named = realFile(scope, target);
  if (!isLocal(scope) || !isWithin(root, named)) return false;
  return uncommittedAround(scope, named === root ? root : path.dirname(named)).some(({ file, state }) => {
    if (state === 'changed') return isWithin(named, file) && run?.authorOfChanges(file) !== 'agent';
    return state === 'untracked' && file === named && !run?.made(file);
  });
}

/** For a command that puts the committed text back by other means than `git restore`. */
export function refuseRestoring(scope: Scope, target: string): void {
  if (isAgentsOwn(scope) && holdsOthersChanges(scope, target))
    refuse('others-changes', path.relative(scope.cwd, resolveIn(scope, target)) || '.');
}
