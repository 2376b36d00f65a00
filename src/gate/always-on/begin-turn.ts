import fs from 'node:fs';
import { describeWithheld } from '../../check/environment/scrub.ts';
import { checkSpec } from '../../check/spec.ts';
import { recallSnapshot, snapshotDir, takeSnapshot } from '../../git/snapshot.ts';
import { type Tree, visibleTree } from '../../git/tree.ts';
import { rootSeenFrom } from '../../git/worktrees.ts';
import type { HookEvent } from '../../hosts/event.ts';
import type { HostName } from '../../hosts/index.ts';
import { isSourceFile } from '../../languages/file-kinds.ts';
import { sanitize } from '../../output/sanitize.ts';
import { loadConfig } from '../../project/config/load.ts';
import type { Config } from '../../project/config/schema.ts';
import { readDerived, writeStored } from '../../project/formats/stored.ts';
import { type Project, projectAt } from '../../project/paths.ts';
import { pruneTurns, TURN_SNAPSHOT } from '../../run/prune.ts';
import { brief } from '../../run/report/wording.ts';
import { isFinal, isGated, type Run, workRoot } from '../../run/schema.ts';
import { locateRun, type PlacedRun, turnPath } from '../../run/store.ts';
import { UsageError } from '../../system/errors.ts';
import { newRun } from '../arm/new-run.ts';
import { readLastStop } from '../stop/last-stop.ts';
import { BLOCK_PREFIX } from '../stop/messages.ts';
import { changedInTurn } from './changed-files.ts';
import { nextBaseline } from './next-baseline.ts';
import { cancelTurnRun, dropTurn, turnFormat } from './turn.ts';

const PROMPT_CHARS = 160;

/** Hosts send a block's reason, and news of a background task, as prompts. Neither starts a new turn. */
function continuesTurn(prompt: string): boolean {
  return prompt.includes(BLOCK_PREFIX) || prompt.startsWith('<task-notification>');
}

/** A snapshot is taken anew at each prompt, until a run needs it. The next one is then named after that run. */
function snapshotName(session: string, earlier: Run | undefined): string {
  return `${TURN_SNAPSHOT}${session}-${earlier?.id ?? 'first'}`;
}

function nameTurn(prompt: string): string {
  return brief(sanitize(prompt), PROMPT_CHARS) || 'A turn with no prompt';
}

/** The last turn, if it reached no verdict: it was interrupted before its stop, or after a block. */
function unfinishedTurn(project: Project, pinned: Run | undefined, earlier: Run | undefined): Run | null {
  if (pinned && !(earlier && (earlier.id === pinned.id || earlier.armedAt > pinned.armedAt))) return pinned;
  return earlier?.origin === 'always' && earlier.root === project.root && isGated(earlier) ? earlier : null;
}

type Start = Pick<Run, 'goal' | 'snapshot' | 'baseline'> & Partial<Run>;

/** The new turn starts where the unfinished one did, so that its stop checks the edits of both. */
function carriedStart(project: Project, pin: Run, unfinished: Run, tree: Tree | null): Start | null {
  const before = recallSnapshot(project, unfinished.snapshot)?.tree;
  if (!before || before.top !== tree?.top || changedInTurn(project, pin, before, tree).length === 0) return null;
  return {
    goal: `${brief(unfinished.goal, PROMPT_CHARS / 2)} → ${pin.goal}`,
    snapshot: unfinished.snapshot,
    baseline: unfinished.check?.command === pin.check?.command ? unfinished.baseline : null,
    beforeTests: unfinished.beforeTests,
    baselineHead: unfinished.baselineHead,
    armedAt: unfinished.armedAt + 1,
  };
}

interface Turn {
  session: string;
  host: HostName;
  prompt: string;
  earlier: PlacedRun | null;
  unfinished: Run | null;
  /** The project's folder in the worktree where the session is. */
  root: string;
}

function pinTurn(project: Project, config: Config, { session, host, prompt, earlier, unfinished, root }: Turn): Run {
  const { command } = config.verification;
  if (!command)
    throw new UsageError('gate.always is on, but verification.command is not set. Add it to .realcheck/config.yaml.');
  const name = snapshotName(session, earlier?.run);
  const lastSeen = earlier && readLastStop(earlier.project, earlier.run)?.tree;
  // With an earlier fingerprint, files whose times are unchanged are not read again.
  const tree = visibleTree(projectAt(root), root, recallSnapshot(project, name)?.tree ?? lastSeen);
  const known = earlier?.run.check?.command === command && earlier.run.cwd === root ? earlier.run : null;
  const settings = {
    goal: nameTurn(prompt),
    cwd: root,
    worktree: root === project.root ? null : root,
    check: checkSpec(config, command, root),
    // A source file that someone edited during two checks looks like the check's output, and later turns would ignore it.
    outputs: known?.outputs.filter((file) => !isSourceFile(file)) ?? [],
    ignore: config.gate.ignore ?? null,
    // A turn that undoes its own changes is not blocked for changing nothing.
    warnedUnchanged: true,
    lastWhole: known?.lastWhole ?? null,
    allowKnownFailures: true,
    limits: { durationMs: config.limits.duration, maxIterations: config.gate.blocks, stall: config.limits.stall },
  };
  const pin = newRun(project, config, { session, host, origin: 'always', ...settings }, Date.now());
  const carried = unfinished && carriedStart(project, pin, unfinished, tree);
  if (carried) return { ...pin, ...carried };
  if (tree) takeSnapshot(project, name, tree);
  // The last turn's result is this turn's baseline, unless files changed in between.
  const isSame = known && lastSeen && tree && changedInTurn(project, pin, lastSeen, tree).length === 0;
  const beforeTests = isSame && known.isTestFirst ? (known.beforeTests ?? known.baseline) : null;
  return { ...pin, snapshot: tree && name, baseline: isSame ? nextBaseline(project, known) : null, beforeTests };
}

/** Pins the run of a turn. Returns what the user should know before its check first runs. */
export async function beginTurn(
  project: Project,
  host: HostName,
  { session, cwd, prompt = '' }: HookEvent,
): Promise<string | undefined> {
  const earlier = locateRun(project, session);
  const isGating = earlier !== null && isGated(earlier.run);
  const readPin = (): Run | undefined => readDerived(turnPath(project, session), turnFormat)?.run;
  const pinned = readPin();
  if (continuesTurn(prompt) && (isGating || pinned)) return;
  // A turn that never stopped may have gone into another worktree.
  if (pinned) (await import('../follow/follow-work.ts')).followTurn(session, { here: project, cwd });
  const unfinished = unfinishedTurn(project, pinned && readPin(), earlier?.run);
  dropTurn(project, session);
  const why = isGating ? 'it was interrupted, and its edits count as part of the next turn' : 'a new turn began';
  if (earlier) await cancelTurnRun(earlier.project, earlier.run, why);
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
  const hasNewSnapshot = !fs.existsSync(snapshotDir(project, snapshotName(session, earlier?.run)));
  const run = pinTurn(project, config, {
    session,
    host,
    prompt,
    earlier,
    unfinished,
    root: unfinished && fs.existsSync(workRoot(unfinished)) ? workRoot(unfinished) : rootSeenFrom(project, cwd),
  });
  writeStored(turnPath(project, session), turnFormat, { run });
  if (hasNewSnapshot) pruneTurns(project, session);
  const withheld = !earlier && hasNewSnapshot && run.check && describeWithheld(run.check, process.env);
  return withheld ? `realcheck: ${withheld}` : undefined;
}
