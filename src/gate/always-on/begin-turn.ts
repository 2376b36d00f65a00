import { describeWithheld } from '../../check/environment/scrub.ts';
import { checkSpec } from '../../check/spec.ts';
import { recallSnapshot, takeSnapshot } from '../../git/snapshot.ts';
import { changedPaths, visibleTree } from '../../git/tree.ts';
import { rootSeenFrom } from '../../git/worktrees.ts';
import type { HookEvent } from '../../hosts/event.ts';
import type { HostName } from '../../hosts/index.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import { loadConfig } from '../../project/config/load.ts';
import type { Config } from '../../project/config/schema.ts';
import { readDerived, writeStored } from '../../project/formats/stored.ts';
import { type Project, projectAt, statePath } from '../../project/paths.ts';
import { isFinal, isGated, type Run } from '../../run/schema.ts';
import { locateRun, type PlacedRun, turnPath } from '../../run/store.ts';
import { UsageError } from '../../system/errors.ts';
import { pruneDir } from '../../system/files.ts';
import { newRun } from '../arm/new-run.ts';
import { readLastStop } from '../stop/last-stop.ts';
import { BLOCK_PREFIX } from '../stop/messages.ts';
import { cancelTurnRun, dropTurn, turnFormat } from './turn.ts';

const ALWAYS_ON_BLOCKS = 3;
const TURN_SNAPSHOT = 'turn-';
const TURNS_KEPT = 50;

/** Hosts send a block's reason, and news of a background task, as prompts. Neither starts a new turn. */
function continuesTurn(prompt: string): boolean {
  return prompt.includes(BLOCK_PREFIX) || prompt.startsWith('<task-notification>');
}

/** The session's last run keeps its snapshot, which `ship` and `approve` need in a later turn. */
function snapshotName(session: string, earlier: Run | undefined): string {
  const name = `${TURN_SNAPSHOT}${session}`;
  return earlier?.snapshot === `${name}-a` ? `${name}-b` : `${name}-a`;
}

function pinTurn(
  project: Project,
  config: Config,
  owner: { session: string; host: HostName },
  earlier: PlacedRun | null,
  root: string,
): Run {
  const { command } = config.verification;
  if (!command)
    throw new UsageError('gate.always is on, but verification.command is not set. Add it to .realcheck/config.yaml.');
  const name = snapshotName(owner.session, earlier?.run);
  const lastSeen = earlier && readLastStop(earlier.project, earlier.run)?.tree;
  // With an earlier fingerprint, files whose times are unchanged are not read again.
  const tree = visibleTree(projectAt(root), root, lastSeen ?? recallSnapshot(project, name)?.tree);
  if (tree) takeSnapshot(project, name, tree);
  const known = earlier?.run.check?.command === command && earlier.run.cwd === root ? earlier.run : null;
  // A source file that someone edited during two checks looks like the check's output, and later turns would ignore it.
  const outputs = known?.outputs.filter((file) => !isSourceFile(file)) ?? [];
  const isSame = known && lastSeen && tree && changedPaths(lastSeen, tree, outputs).length === 0;
  const pin = {
    goal: 'Leave the check passing after the changes of this turn.',
    cwd: root,
    worktree: root === project.root ? null : root,
    check: checkSpec(config, command, root),
    snapshot: tree && name,
    outputs,
    // A turn that undoes its own changes is not blocked for changing nothing.
    warnedUnchanged: true,
    // The last turn's result is this turn's baseline, unless files changed in between.
    baseline: isSame && !known.lastCheck?.partial ? known.lastCheck : null,
    lastWhole: known?.lastWhole ?? null,
    allowKnownFailures: true,
    limits: { durationMs: config.limits.duration, maxIterations: ALWAYS_ON_BLOCKS, stall: config.limits.stall },
  };
  return newRun(project, config, { ...owner, origin: 'always', ...pin }, Date.now());
}

/** Pins the run of a turn. Returns what the user should know before its check first runs. */
export async function beginTurn(
  project: Project,
  host: HostName,
  { session, cwd, prompt = '' }: HookEvent,
): Promise<string | undefined> {
  const earlier = locateRun(project, session);
  const isGating = earlier !== null && isGated(earlier.run);
  if (continuesTurn(prompt) && (isGating || readDerived(turnPath(project, session), turnFormat))) return;
  dropTurn(project, session);
  if (earlier) await cancelTurnRun(earlier.project, earlier.run, 'a new turn began');
  const armed = earlier && earlier.run.origin !== 'always' && !isFinal(earlier.run) ? earlier.run : null;
  if (armed && isGating) return;
  const config = loadConfig(project);
  if (!config.gate.always) return;
  if (armed) {
    const named = `--run ${armed.id}`;
    throw new UsageError(
      `The session's run is ${armed.state}. Run "realcheck resume ${named}" or "realcheck cancel ${named}".`,
    );
  }
  const isFirstTurn = !earlier && !recallSnapshot(project, snapshotName(session, undefined));
  const run = pinTurn(project, config, { session, host }, earlier, rootSeenFrom(project, cwd));
  writeStored(turnPath(project, session), turnFormat, { run });
  pruneDir(statePath(project, 'turns'), TURNS_KEPT);
  pruneDir(statePath(project, 'snapshots'), TURNS_KEPT, (name) => !name.startsWith(TURN_SNAPSHOT));
  const withheld = isFirstTurn && run.check && describeWithheld(run.check, process.env);
  return withheld ? `realcheck: ${withheld}` : undefined;
}
