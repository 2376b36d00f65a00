import type { StopOutcome } from '../../gate/stop/apply-decision.ts';
import type { Stop } from '../../gate/stop/handle-stop.ts';
import type { Project } from '../../project/paths.ts';
import type { ClientSetup } from '../client/setup.ts';
import type { Progress } from '../progress.ts';
import type { WatchedRun } from './watch-run.ts';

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
