import fs from 'node:fs';
import { type Project, projectAt, statePath } from '../project/paths.ts';
import { removeFile, writeAtomic } from '../system/files.ts';
import { orAbsent } from '../system/lenient-files.ts';
import { isGated, type Run } from './schema.ts';

// A session that may take itself for gated, and is not, has a reminder: a file that names the run in question. While
// there is one, the launcher starts Node at each prompt.

export interface Reminder {
  /** Where the run is stored, and under which session. */
  root: string;
  key: string;
  runId: string;
}

export function reminderPath(project: Project, ...session: string[]): string {
  return statePath(project, 'reminders', ...session);
}

/** The files as a prompt found them. While there is one, the launcher starts Node at each stop. */
export function promptTreePath(project: Project, session: string): string {
  return reminderPath(project, `${session}.tree`);
}

export function leaveReminder(project: Project, session: string, { root, key, id }: Run): void {
  const reminder: Reminder = { root, key, runId: id };
  dropReminder(project, session);
  // A sandboxed agent cannot write to another worktree.
  orAbsent(() => writeAtomic(reminderPath(project, session), JSON.stringify(reminder)));
}

export function dropReminder(project: Project, session: string): void {
  for (const file of [reminderPath(project, session), promptTreePath(project, session)])
    orAbsent(() => removeFile(file));
}

/** After a change of state: the session of an armed run has a reminder exactly while that run does not gate it. */
export function syncReminder(project: Project, run: Run): void {
  if (!run.session || run.origin !== 'setup') return;
  for (const home of [project, ...run.links.map(projectAt)].filter(({ dir }) => fs.existsSync(dir))) {
    if (isGated(run) || run.dormant) dropReminder(home, run.session);
    else leaveReminder(home, run.session, run);
  }
}
