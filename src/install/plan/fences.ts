import { FENCES, PRIVATE_GITIGNORE, TEAM_GITIGNORE, WORKTREE_GITIGNORE } from '../../project/fences.ts';
import { STATE_DIR } from '../../project/paths.ts';
import { withUnixEndings } from '../edit/text-file.ts';
import { addChange, type InstallPlan, plannedBytes } from './install-plan.ts';

export const IGNORE_FILE = `${STATE_DIR}/.gitignore`;

/** The ignore file's text, if realcheck wrote it. */
export function ownIgnoreText(plan: InstallPlan): string | undefined {
  const text = withUnixEndings(plannedBytes(plan, IGNORE_FILE)?.toString() ?? '');
  return [TEAM_GITIGNORE, PRIVATE_GITIGNORE, WORKTREE_GITIGNORE].find((own) => own === text);
}

/** Adds the files that keep packagers and linters out of `.realcheck`. An existing one may be the user's, and stays. */
export function planFences(plan: InstallPlan): void {
  for (const [file, text] of Object.entries(FENCES)) {
    const name = `${STATE_DIR}/${file}`;
    if (plannedBytes(plan, name) === null) addChange(plan, name, text);
  }
}

/** Writes `.realcheck/.gitignore`. An ignore file that is the team's or the user's stays. */
export function planIgnoreFile(plan: InstallPlan, text: string): void {
  const own = ownIgnoreText(plan);
  const stays = own === undefined ? plannedBytes(plan, IGNORE_FILE) !== null : own === TEAM_GITIGNORE || own === text;
  if (!stays) addChange(plan, IGNORE_FILE, text);
}
