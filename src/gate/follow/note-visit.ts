import fs from 'node:fs';
import { worktreeTops } from '../../git/worktrees.ts';
import { fieldsOf, type HookEvent, textOf } from '../../hosts/event.ts';
import { appendLines } from '../../project/events/record.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { type Project, statePath } from '../../project/paths.ts';
import { type LiveRun, turnPath } from '../../run/live.ts';
import { topHolding, topsOfCall, type Visit, visitSnapshot, visitsPath } from '../../run/visits.ts';
import { pruneDir, readText } from '../../system/files.ts';

const LOGS_KEPT = 100;

type Visitor = Pick<LiveRun, 'project' | 'runId' | 'armedAt' | 'cwd'>;

function pinnedTurn(project: Project, session: string): Visitor {
  const { id, armedAt, cwd } = fieldsOf(fieldsOf(parseJson(readText(turnPath(project, session)) ?? '')).run);
  return { project, runId: textOf(id), armedAt: Number(armedAt), cwd: textOf(cwd) };
}

/** Logs where a tool call acts, and keeps a worktree's files as they are before the first call that may change them. */
export async function noteVisit(
  here: Project,
  live: LiveRun | null,
  { session, tool, cwd, bySubagent }: HookEvent,
  edge: Visit['edge'],
): Promise<void> {
  const { project, runId, armedAt = 0, cwd: checkedIn } = live ?? pinnedTurn(here, session);
  if (!tool || tool.writesNothing || !runId || !checkedIn) return;
  const all = worktreeTops(project.root);
  // A subagent may have a worktree of its own, whose work counts once it is merged.
  const isolated = bySubagent ? topHolding(all, cwd) : undefined;
  const current = topHolding(all, checkedIn);
  const tops = topsOfCall(all, tool, cwd).filter((top) => top !== isolated || top === current);
  const isNew = (top: string): boolean => !fs.existsSync(statePath(project, 'snapshots', visitSnapshot(runId, top)));
  for (const top of tops.filter((each) => each !== current && isNew(each))) {
    (await import('./worktree-start.ts')).keepStart(project, { id: runId, armedAt }, top, edge === 'start');
  }
  if (!fs.existsSync(visitsPath(project, runId))) pruneDir(visitsPath(project), LOGS_KEPT);
  const visit: Visit = { at: Date.now(), edge, tops };
  fs.mkdirSync(visitsPath(project), { recursive: true });
  appendLines(visitsPath(project, runId), `${JSON.stringify(visit)}\n`);
}
