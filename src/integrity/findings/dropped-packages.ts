import path from 'node:path';
import { listPresent } from '../../git/list-files.ts';
import { mayHoldTests } from '../../languages/file-kinds.ts';
import { isMember, memberGlobs, WORKSPACE_FILES } from '../../shell/tasks/workspaces.ts';
import { type Edit, firstChangedLine } from '../changes/edits.ts';
import { readLive } from '../changes/live-text.ts';
import type { Changes, Finding } from '../inspection.ts';

function droppedFrom(top: string, edit: Edit): Finding[] {
  const dir = path.join(top, path.dirname(edit.file));
  const kind = WORKSPACE_FILES[path.basename(edit.file)];
  if (!kind) return [];
  const old = kind.globs(edit.before ?? '');
  // The list may have moved to another package manager's file.
  const now = memberGlobs(dir, kind.manifest, (file) => readLive(file, '') ?? undefined);
  if (old.length === 0 || old.join() === now.join()) return [];
  const files = listPresent(dir);
  const hasTests = (folder: string): boolean =>
    files.some((file) => file.startsWith(`${folder}/`) && mayHoldTests(file));
  return files
    .filter((file) => file.endsWith(`/${kind.manifest}`))
    .map(path.posix.dirname)
    .filter((folder) => isMember(old, folder) && !isMember(now, folder) && hasTests(folder))
    .map((folder) => ({
      kind: 'narrowed-runner',
      file: edit.file,
      line: firstChangedLine(edit),
      message: `${folder} and its tests are no longer in the workspace`,
    }));
}

/** Packages that still have tests but have left their workspace. New tests elsewhere can hide that from the count. */
export function findDroppedPackages({ tree, edits }: Changes): Finding[] {
  return edits.filter(({ role }) => role === 'manifest').flatMap((edit) => droppedFrom(tree.top, edit));
}
