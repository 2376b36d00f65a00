import { FENCES, PRIVATE_GITIGNORE, TEAM_GITIGNORE } from '../store/fences.ts';
import { STATE_DIR } from '../store/project.ts';
import { addChange, type Plan, plannedBytes } from './plan.ts';
import { withUnixEndings } from './text-file.ts';

export const IGNORE_FILE = `${STATE_DIR}/.gitignore`;

/** The ignore file's text, if realcheck wrote it. */
export function ownIgnoreText(plan: Plan): string | undefined {
  const text = withUnixEndings(plannedBytes(plan, IGNORE_FILE)?.toString() ?? '');
  return [TEAM_GITIGNORE, PRIVATE_GITIGNORE].find((own) => own === text);
}

/** One that exists may be the user's, and stays as it is. */
export function planFences(plan: Plan): void {
  for (const [file, text] of Object.entries(FENCES)) {
    const name = `${STATE_DIR}/${file}`;
    if (plannedBytes(plan, name) === null) addChange(plan, { name, before: null, after: Buffer.from(text) });
  }
}

/** Lets git show the ignore file, to be committed with the rest of a team's install. */
export function planTeamIgnoreFile(plan: Plan): void {
  if (ownIgnoreText(plan) !== PRIVATE_GITIGNORE) return;
  addChange(plan, { name: IGNORE_FILE, before: plannedBytes(plan, IGNORE_FILE), after: Buffer.from(TEAM_GITIGNORE) });
}
