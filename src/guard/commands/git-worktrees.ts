import path from 'node:path';
import { splitNul, tryGit } from '../../git/git.ts';
import { UNKNOWN } from '../../shell/marks.ts';
import type { Options } from '../../shell/options.ts';
import { statOf } from '../../system/lenient-files.ts';
import { type Call, refuseCall } from '../interpret/call.ts';
import { resolveIn, type Scope } from '../interpret/scope.ts';
import { placeOfTarget } from '../paths/places.ts';
import { refuse } from '../verdict.ts';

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
  const isLocal = scope.machine.kind === 'local';
  const isTemp = isLocal && placeOfTarget(scope, name) === 'temp';
  if (created.has(resolveIn(scope, name)) || (isTemp && context.as === 'check')) return;
  if (name.includes(UNKNOWN) && scope.origin === null) refuse('delete-unknown', name);
  const folder = isLocal ? worktreeCalled(scope, name) : undefined;
  if (folder && !context.run?.made(path.join(folder, '.git'))) refuse('irreplaceable', name, scope.origin);
  if (!folder && !isTemp && options.has('-f --force')) refuseCall('git-discard', call);
}
