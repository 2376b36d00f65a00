import { fieldsOf, textOf } from '../hosts/event.ts';
import { parseJson } from '../project/formats/stored.ts';
import { type Project, projectAt, statePath } from '../project/paths.ts';
import { readText } from '../system/files.ts';

export interface LiveRun {
  /** Where it was armed, which may be another worktree. */
  project: Project;
  runId: string | undefined;
  armedAt: number | undefined;
  snapshot: string | undefined;
  /** Where its check runs. */
  cwd: string | undefined;
  /** An always-on turn's hooks start only at its first block, so its earlier calls were never seen. */
  seesEveryCall: boolean;
  interrupted: boolean;
  guardAllow: string[];
  check?: { command: string; cwd: string };
}

/** The launcher starts Node only while such a file exists. It is also a second copy of the run. */
export function livePath(project: Project, key: string): string {
  return statePath(project, 'live', `${key}.json`);
}

/** The run that an always-on prompt has pinned for its turn. */
export function turnPath(project: Project, session: string): string {
  return statePath(project, 'turns', `${session}.json`);
}

/** The fields of a run that a tool-call hook needs. They are read without zod, and so without migrations. */
export function liveRun(here: Project, session: string): LiveRun | null {
  const text = readText(livePath(here, session));
  if (text === null) return null;
  // A damaged copy still says that there is a run to guard.
  const { id, root, state, origin, armedAt, snapshot, guardAllow, check, cwd: folder } = fieldsOf(parseJson(text));
  const [command, cwd] = [textOf(fieldsOf(check).command), textOf(fieldsOf(check).cwd)];
  return {
    project: projectAt(textOf(root) ?? here.root),
    runId: textOf(id),
    armedAt: typeof armedAt === 'number' ? armedAt : undefined,
    snapshot: textOf(snapshot),
    cwd: textOf(folder),
    seesEveryCall: origin !== 'always',
    interrupted: state === 'interrupted',
    guardAllow: Array.isArray(guardAllow) ? guardAllow.map(String) : [],
    check: command && cwd ? { command, cwd } : undefined,
  };
}
