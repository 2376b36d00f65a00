import path from 'node:path';
import { sanitize } from '../output/sanitize.ts';
import { LAUNCHER, type Project } from '../project/paths.ts';
import { knownFailuresOf } from '../run/known-failures.ts';
import { brief, runFlag } from '../run/report/wording.ts';
import type { Run } from '../run/schema.ts';
import { runPath } from '../run/store.ts';
import { checklist, readTicks } from '../run/ticks.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { promiseTag } from './stop/promise.ts';

// What the agent is told of its run: at a session's start, in a headless prompt and at a blocked stop.

/** A command that works from any folder. */
export function commandFor(project: Project, rest: string): string {
  return `${shellQuote(path.join(project.root, LAUNCHER))} ${rest}`;
}

export function describeGoal(run: Run, maxChars: number): string {
  return `Goal: ${brief(sanitize(run.goal), maxChars)}`;
}

export function describeTasks(project: Project, run: Run, list: string): string {
  // A pending run's file is renamed when a session takes it.
  const file = run.session ? runPath(project, run.key, 'md') : 'the run file';
  return list && `Finish these tasks, and tick each in ${file}:\n${list}`;
}

export function describePromise({ promise }: Run): string {
  if (!promise) return '';
  return `When the goal is really met, put ${promiseTag(promise)} on a line of its own in your final message.`;
}

export function describeWayOut(project: Project, run: Run): string {
  return `If you cannot go on without a person, run: ${commandFor(project, `blocked ${runFlag(run)} "REASON"`)}`;
}

function describeKnown({ mustPass }: Run): string {
  const except = mustPass.map((text) => JSON.stringify(brief(sanitize(text), 200))).join(' or ');
  return `Tests that failed before the run may go on failing${except && `, except those that match ${except}`}.`;
}

/** What must hold before the run ends. The check and the tasks are cut to `maxChars`. */
export function describeTerms(project: Project, run: Run, maxChars = { check: Infinity, tasks: Infinity }): string[] {
  const check = sanitize(run.check?.command ?? '');
  const shown = check.length > maxChars.check ? brief(check, maxChars.check) : check;
  return [
    check && `At each stop this must exit 0, with no test weakened: ${shown}`,
    check && knownFailuresOf(run).length > 0 ? describeKnown(run) : '',
    describeTasks(project, run, sanitize(checklist(run.tasks, readTicks(project, run))).slice(0, maxChars.tasks)),
    describePromise(run),
  ].filter(Boolean);
}

/** For the start of a session, and again after compaction. */
export function sessionBriefing(project: Project, run: Run): string {
  return [
    `realcheck gates this session: it cannot end until the work is done. The run is in ${runPath(project, run.key, 'md')}.`,
    describeGoal(run, 3000),
    ...describeTerms(project, run, { check: 500, tasks: 3000 }),
    describeWayOut(project, run),
  ].join('\n');
}
