import type { StopOutcome } from '../../gate/stop/apply-decision.ts';
import type { Stop } from '../../gate/stop/handle-stop.ts';
import type { Project } from '../../project/paths.ts';
import { stopRun } from '../../run/lifecycle.ts';
import { listRuns } from '../../run/list.ts';
import { isGated, type Run } from '../../run/schema.ts';
import { peekRun, recoverRun } from '../../run/store.ts';
import { transition } from '../../run/transition.ts';
import type { ClientSetup } from '../client/setup.ts';
import type { Progress } from '../progress.ts';

export const POLL_MS = 250;

/** Whether the agent should still be working on it. */
export function isOpen(run: Run): boolean {
  return isGated(run) || run.state === 'pending';
}

/** One run, which hooks and other commands change, rename and archive meanwhile. */
interface WatchedRun {
  /** As it is stored, or as last seen while it cannot be read. */
  peek(): Run;
  /** Call it only between starts of the client. A run that cannot be read or restored counts as stuck. */
  read(): Run;
  /** Applies `change` if the run is still open. */
  change(change: (run: Run) => Run): Promise<Run>;
}

export function watchRun(project: Project, armed: Run): WatchedRun {
  let known = armed;
  const load = (): Run | undefined => {
    const stored = peekRun(project, known.key);
    return stored?.id === armed.id ? stored : listRuns(project).runs.find(({ run }) => run.id === armed.id)?.run;
  };
  const lost = (): Run => stopRun(known, 'stuck', 'its files under .realcheck were deleted or damaged', Date.now());
  const read = (): Run => {
    known = load() ?? recoverRun(project, known.key)?.run ?? (isOpen(known) ? lost() : known);
    return known;
  };
  return {
    read,
    peek() {
      known = load() ?? known;
      return known;
    },
    async change(change) {
      if (isOpen(read())) await transition(project, known, (run) => (isOpen(run) ? change(run) : run));
      return read();
    },
  };
}

/** What one call of `realcheck run` works with. */
export interface Job {
  project: Project;
  run: WatchedRun;
  setup: ClientSetup;
  progress: Progress;
  /** The most time to spend on usage limits and API errors, all together. */
  waitLimitMs: number;
  /** The user's Ctrl-C; its reason is the signal's name. */
  signal: AbortSignal;
  /** What the Stop hook does. */
  gate(project: Project, stop: Stop): Promise<StopOutcome | null>;
}
