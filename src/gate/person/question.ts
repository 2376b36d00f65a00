import fs from 'node:fs';
import * as z from 'zod/mini';
import { hasMoved, readTree, treeSchema } from '../../git/tree.ts';
import { text } from '../../project/formats/fields.ts';
import { defineFormat, writeStored } from '../../project/formats/stored.ts';
import { callLogPath } from '../../run/changes/call-log.ts';
import { sessionStartedAt } from '../../run/sessions.ts';
import { type PlacedRun, readSidecar, runPath } from '../../run/store.ts';
import { removeFile } from '../../system/files.ts';
import { readLastStop } from '../stop/last-stop.ts';

// A person's question during a run lets one stop through unchecked, if no file changes before it. The run stays active.

const questionFormat = defineFormat(z.object({ runId: text, tree: treeSchema }));
const questionPath = ({ project, run }: PlacedRun): string => runPath(project, run.key, 'question.json');

export const ABOUT_QUESTION =
  'realcheck: the user has interrupted the run with a question. If it needs only an answer, give it and stop without changing a file: that stop is not blocked. The run stays active, and goes on at their next prompt.';
export const STILL_ACTIVE =
  'realcheck: the run is still active, and not verified. Send "continue" to let the agent go on, or "realcheck pause" to pause it.';

/** The first prompt of a session that took a pending run interrupts nothing: it sets the task. */
function isOpeningPrompt({ project, run }: PlacedRun): boolean {
  const hasWorked = run.iteration > 0 || fs.existsSync(callLogPath(project, run.id));
  return !hasWorked && sessionStartedAt(project, run.key) > run.armedAt;
}

export function forgetQuestion(placed: PlacedRun): void {
  removeFile(questionPath(placed));
}

/** False where the question cannot spare a stop its check. */
export function noteQuestion(placed: PlacedRun): boolean {
  const { project, run } = placed;
  const tree = isOpeningPrompt(placed) ? null : readTree(run.cwd, readLastStop(project, run)?.tree);
  if (tree) writeStored(questionPath(placed), questionFormat, { runId: run.id, tree });
  return tree !== null;
}

/** Whether this stop only ends the answer to a question. It uses the question up. */
export function takeQuestion(placed: PlacedRun): boolean {
  const { run } = placed;
  const asked = readSidecar(questionPath(placed), questionFormat, run);
  if (!asked) return false;
  forgetQuestion(placed);
  return Date.now() < run.deadline && !hasMoved(asked.tree, readTree(run.cwd, asked.tree), run.outputs);
}
