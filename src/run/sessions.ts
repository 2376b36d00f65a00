import fs from 'node:fs';
import { siblingProjects } from '../git/worktrees.ts';
import { HOST_NAMES, type HostName } from '../hosts/index.ts';
import { type Project, statePath } from '../project/paths.ts';
import { pruneDir, touch } from '../system/files.ts';

const SESSIONS_KEPT = 200;

function modifiedAt(file: string): number {
  return fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Notes that this project's hook entries serve a session. */
export function noteSession(project: Project, session: string): void {
  touch(statePath(project, 'sessions', session));
  pruneDir(statePath(project, 'sessions'), SESSIONS_KEPT);
}

/** When a session last started in this project; 0 if it never did. */
export function sessionStartedAt(project: Project, session: string): number {
  return modifiedAt(statePath(project, 'sessions', session));
}

/** Whether the hook entries of the project, in any worktree, serve a session. */
export function hasHookFired(project: Project, session: string): boolean {
  return [project, ...siblingProjects(project)].some((home) => sessionStartedAt(home, session) > 0);
}

/** When a hook of each host last fired, in any worktree of the project. */
export function hooksLastFired(project: Project): Partial<Record<HostName, string>> {
  const homes = [project, ...siblingProjects(project)];
  const times = HOST_NAMES.flatMap((host) => {
    const latest = Math.max(...homes.map((home) => modifiedAt(statePath(home, 'fired', host))));
    return latest > 0 ? [[host, new Date(latest).toISOString()]] : [];
  });
  return Object.fromEntries(times);
}
