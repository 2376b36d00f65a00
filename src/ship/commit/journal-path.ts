import { type Project, statePath } from '../../project/paths.ts';

/** Kept apart from the journal's code, which `status` loads only when such a file exists. */
export function journalPath(project: Project): string {
  return statePath(project, 'ship-in-progress.json');
}
