import path from 'node:path';
import { resolveIn, type Scope } from '../interpret/scope.ts';
import { refuse } from '../verdict.ts';
import { isWithin, placesOf, resolveLinks } from './places.ts';
import { uncommittedAround } from './uncommitted.ts';

/** Whether a file or folder holds anything uncommitted that is not certainly the agent's own. */
export function holdsOthersChanges(scope: Scope, target: string): boolean {
  const { root } = placesOf(scope);
  const { run } = scope.inspection.context;
  const named = resolveLinks(scope, resolveIn(scope, target));
  if (scope.machine.kind !== 'local' || !isWithin(root, named)) return false;
  return uncommittedAround(scope, named === root ? root : path.dirname(named), root).some(({ file, state }) => {
    if (state === 'changed') return isWithin(named, file) && run?.authorOfChanges(file) !== 'agent';
    return state === 'untracked' && file === named && !run?.made(file);
  });
}

/** For a command that puts the committed text back by other means than `git restore`. */
export function refuseRestoring(scope: Scope, target: string): void {
  const isAgentsOwn = scope.inspection.context.as === 'agent' && scope.origin === null;
  if (isAgentsOwn && holdsOthersChanges(scope, target))
    refuse('others-changes', path.relative(scope.cwd, resolveIn(scope, target)) || '.');
}
