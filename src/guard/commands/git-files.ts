import path from 'node:path';
import { splitNul, tryGit } from '../../git/git.ts';
import { UNKNOWN } from '../../shell/marks.ts';
import type { Options } from '../../shell/options.ts';
import { hasWildcard } from '../../shell/wildcard.ts';
import { statOf } from '../../system/lenient-files.ts';
import { type Call, refuseCall } from '../interpret/call.ts';
import { isAgent, isLocal, resolveIn, type Scope } from '../interpret/scope.ts';
import { judgePath, refuseLosses } from '../paths/judge.ts';
import type { States } from '../paths/losses.ts';
import { isLocalTemp, placeOfTarget, realFile } from '../paths/places.ts';
import { holdsOthersChanges, uncommittedAround } from '../paths/uncommitted.ts';
import { refuse } from '../verdict.ts';

// The git commands that take files away, each judged by what those files hold.

function isRestorable(scope: Scope, name: string): boolean {
  if (!isLocal(scope) || placeOfTarget(scope, name) !== 'project') return false;
  const file = realFile(scope, name);
  const stats = statOf(file);
  if (stats) return stats.isFile() && !holdsOthersChanges(scope, name);
  const entries = uncommittedAround(scope, path.dirname(file));
  return entries.some((entry) => entry.file === file && entry.state === 'deleted');
}

/** The agent may restore files that it names, if they hold nobody's changes but its own. */
export function restoreFiles(call: Call, options: Options, names: string[]): void {
  const { scope } = call;
  const { context, unstashed } = scope.inspection;
  const isPlain = context.as === 'agent' && !unstashed && !options.has('-p --patch --pathspec-from-file');
  if (!isPlain || names.length === 0 || !names.every((name) => isRestorable(scope, name)))
    refuseCall('git-discard', call);
  for (const name of names) judgePath(scope, 'edit', name);
}

export function cleanPaths({ scope }: Call, options: Options, names: string[]): void {
  const onlyIgnored = options.has('-X');
  const states: States = onlyIgnored ? ['ignored'] : options.has('-x') ? ['untracked', 'ignored'] : ['untracked'];
  // `git clean` leaves tracked files alone, so the agent's is not judged as deleting source. Losses are judged below.
  const effect = isAgent(scope) ? 'rename' : onlyIgnored ? 'append' : 'delete';
  for (const name of names) {
    if (name.startsWith(':')) refuseLosses(scope, scope.inspection.context.root, states);
    else if (name !== '.') judgePath(scope, effect, name);
    // A wildcard in a pathspec also matches across folders.
    refuseLosses(scope, hasWildcard(name) ? path.join(path.dirname(name), '**', path.basename(name)) : name, states);
  }
}

/** Git takes a worktree's path, or the end of it. */
function worktreeCalled(scope: Scope, name: string): string | undefined {
  const folder = resolveIn(scope, name);
  if (statOf(path.join(folder, '.git'))) return folder;
  return splitNul(tryGit(scope.cwd, ['worktree', 'list', '--porcelain', '-z']).stdout)
    .flatMap((field) => (field.startsWith('worktree ') ? field.slice('worktree '.length) : []))
    .find((each) => each.endsWith(`/${name}`) && statOf(each));
}

/** Even without --force, git deletes a worktree's ignored files. */
export function removeWorktree(call: Call, options: Options): void {
  const { scope } = call;
  const { context, created } = scope.inspection;
  const name = options.operands[1] ?? '.';
  const isTemp = isLocalTemp(scope, name);
  if (created.has(resolveIn(scope, name)) || (isTemp && context.as === 'check')) return;
  if (name.includes(UNKNOWN) && scope.origin === null) refuse('delete-unknown', name);
  const folder = isLocal(scope) ? worktreeCalled(scope, name) : undefined;
  if (folder && !context.run?.made(path.join(folder, '.git'))) refuse('irreplaceable', name, scope.origin);
  if (!folder && !isTemp && options.has('-f --force')) refuseCall('git-discard', call);
}
