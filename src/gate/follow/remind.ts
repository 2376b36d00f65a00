import fs from 'node:fs';
import * as z from 'zod/mini';
import { changedPaths, readTree, type Tree, treeSchema } from '../../git/tree.ts';
import { rootSeenFrom } from '../../git/worktrees.ts';
import { fieldsOf, type HookEvent, type Reply, textOf } from '../../hosts/event.ts';
import { sanitize } from '../../output/sanitize.ts';
import { defineFormat, parseJson, readDerived, writeStored } from '../../project/formats/stored.ts';
import { type Project, projectAt } from '../../project/paths.ts';
import { turnPath } from '../../run/live.ts';
import { dropReminder, promptTreePath, reminderPath } from '../../run/reminders.ts';
import { brief, runFlag } from '../../run/report/wording.ts';
import { isFinal, isGated, type Run, workRoot } from '../../run/schema.ts';
import { type PlacedRun, peekRun, updateRun } from '../../run/store.ts';
import { readText } from '../../system/files.ts';
import { commandFor, describeGoal } from '../briefing.ts';

const GOAL_CHARS = 100;
const promptTreeFormat = defineFormat(z.object({ trees: z.array(z.nullable(treeSchema)) }));

/** The run that a session's reminder names, unless it gates the session again or another has taken its place. */
function remindedRun(here: Project, session: string): PlacedRun | null {
  const { root, key, runId } = fieldsOf(parseJson(readText(reminderPath(here, session)) ?? ''));
  const project = projectAt(textOf(root) ?? here.root);
  const run = peekRun(project, textOf(key) ?? session);
  if (!run || run.id !== runId) return null;
  const isOver = isFinal(run) && run.origin !== 'always';
  return (run.session === session ? isGated(run) : isOver) ? null : { project, run };
}

function offerRun({ project, run }: PlacedRun): { notice: string; text?: string } {
  const [goal, named] = [brief(sanitize(run.goal), GOAL_CHARS), runFlag(run)];
  if (run.origin === 'always') {
    const notice = `realcheck: the last turn before this conversation ("${goal}") changed files, and is not verified. To check them, run "realcheck verify".`;
    return { notice };
  }
  return {
    notice: `realcheck: run ${run.id} ("${goal}") is unfinished, and does not gate this new conversation. To take it up, send "realcheck resume ${named}". To end it, send "realcheck cancel ${named}".`,
    text: [
      `realcheck: the conversation before this one left run ${run.id} unfinished. It does not gate this one.`,
      describeGoal(run, 1000),
      `If the user asks you to go on with that work, first run: ${commandFor(project, `resume ${named}`)}`,
    ].join('\n'),
  };
}

/**
 * At a prompt: offers the run that a cleared conversation left, or notes the files for `remindAtStop`. `isTold` says that
 * the always-on gate has spoken about this turn.
 */
export function remindAtPrompt(
  here: Project,
  { session, cwd }: HookEvent,
  isTold: boolean,
): { notice: string; text?: string } | null {
  if (!fs.existsSync(reminderPath(here, session))) return null;
  const placed = remindedRun(here, session);
  const isOwn = placed?.run.session === session;
  if (!isOwn || isTold || fs.existsSync(turnPath(here, session))) {
    dropReminder(here, session);
    return placed && !isOwn ? offerRun(placed) : null;
  }
  // An interrupted turn has no stop, so its edits count with those of the next.
  const file = promptTreePath(here, session);
  const roots = [...new Set([workRoot(placed.run), rootSeenFrom(here, cwd)])].filter((root) => fs.existsSync(root));
  if (!fs.existsSync(file)) writeStored(file, promptTreeFormat, { trees: roots.map((root) => readTree(root)) });
  return null;
}

function describeUngated(run: Run): string {
  const way = isFinal(run)
    ? `has ended (${run.state}). To have more work checked, ask for a new run, or set gate.always.`
    : `is ${run.state}. To go on with it, send "realcheck resume ${runFlag(run)}".`;
  return `realcheck: this turn's changes are not gated, because run ${run.id} ${way}`;
}

/** At a stop that no run decided: tells the user, once, that a turn has changed files with no gate. */
export function remindAtStop(here: Project, session: string): Reply | null {
  const file = promptTreePath(here, session);
  const noted = readDerived(file, promptTreeFormat);
  fs.rmSync(file, { force: true });
  const placed = noted && remindedRun(here, session);
  if (!placed) return null;
  const { project, run } = placed;
  // Without git nobody can say that nothing changed.
  const isUntouched = (tree: Tree | null): boolean => {
    const now = tree && readTree(tree.top, tree);
    return tree !== null && now !== null && changedPaths(tree, now, run.outputs).length === 0;
  };
  if (noted.trees.every(isUntouched)) return null;
  dropReminder(here, session);
  updateRun(project, run, (current) => ({ ...current, toldUngatedIn: current.state }));
  return { kind: 'notice', text: describeUngated(run) };
}
