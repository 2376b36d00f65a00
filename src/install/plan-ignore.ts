import { STATE_DIR, STATE_GITIGNORE } from '../store/project.ts';
import { addChange, type Plan, plannedBytes } from './plan.ts';
import { withUnixEndings } from './text-file.ts';

export const IGNORE_FILE = `${STATE_DIR}/.gitignore`;
/** Ignores itself too, so that git shows nothing where there is no install to commit. */
export const PRIVATE_GITIGNORE = '*\n!config.yaml\n';

/** The ignore file's text, if realcheck wrote it. */
export function ownIgnoreText(plan: Plan): string | undefined {
  const text = withUnixEndings(plannedBytes(plan, IGNORE_FILE)?.toString() ?? '');
  return [STATE_GITIGNORE, PRIVATE_GITIGNORE].find((own) => own === text);
}

export function planIgnoreFile(plan: Plan): void {
  const before = plannedBytes(plan, IGNORE_FILE);
  const isForTeam = plan.manifest.hosts.length > 0;
  if (before !== null && !(isForTeam && ownIgnoreText(plan) === PRIVATE_GITIGNORE)) return;
  addChange(plan, { name: IGNORE_FILE, before, after: Buffer.from(isForTeam ? STATE_GITIGNORE : PRIVATE_GITIGNORE) });
}
