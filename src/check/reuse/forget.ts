import path from 'node:path';
import type { ToolCall } from '../../hosts/event.ts';
import { type Project, statePath } from '../../project/paths.ts';
import { HOUR, MINUTE } from '../../system/duration.ts';
import { isInside, removeFile, touch } from '../../system/files.ts';
import { entriesOf, orAbsent, removeIfAllowed, statOf } from '../../system/lenient-files.ts';

// What the tool hooks do about remembered results. While their folder holds a file, the launcher starts Node for each
// tool call, with or without a run.

export const REMEMBERED_MS: number = HOUR;
/** How long a background command may be at work. Beyond that it is taken for a server that writes nothing. */
export const LINGER_MS: number = 10 * MINUTE;
const BACKGROUND = '.background';
const OWN_CALL_CHARS = 20_000;

const WORD = String.raw`(?:[\w@%+=:,./~-]|'[^']*'|"[^"$\`\\]*"|\\')+`;
const PROGRAM = String.raw`(?:realcheck|setup-autonomous|(?:[\w./~-]*/)?\.realcheck/bin/realcheck)`;
const OWN_CALL = new RegExp(
  String.raw`^(?:export REALCHECK_SESSION=[\w.-]+; )?(?:cd ${WORD} && )?${PROGRAM}(?:(?: |\\\n)+${WORD})*` +
    String.raw`(?: 2>&1)?(?: \| (?:head|tail)(?: -n)?(?: -?\d+)?)?$`,
);

/** Whether a command line calls realcheck and does nothing else. */
export function isOwnCall(command: string): boolean {
  return command.length <= OWN_CALL_CHARS && OWN_CALL.test(command.trim());
}

/** If this is the last that a hook hears of the call, it may still be running. */
export function mayLinger({ lingers, shell }: ToolCall): boolean {
  return lingers === true || /(?<![&>|])&(?![&>])/.test(shell?.command ?? '');
}

/** The same at a call's start and end. Some hosts give their calls no id. */
export function callName({ id, name, edits, shell }: ToolCall): string {
  return id ?? `${name} ${edits[0]?.path ?? shell?.command.length ?? 0}`;
}

export function reusePath(project: Project, ...name: string[]): string {
  return statePath(project, 'reuse', ...name);
}

function isYoungerThan(file: string, ms: number): boolean {
  return Math.abs(Date.now() - (statOf(file)?.mtimeMs ?? 0)) < ms;
}

export function hasBackgroundCommand(project: Project): boolean {
  const isRunning = (name: string): boolean =>
    name.endsWith(BACKGROUND) && isYoungerThan(reusePath(project, name), LINGER_MS);
  return entriesOf(reusePath(project)).some(isRunning);
}

/** Forgets the results of at least this age, those still being worked out included. */
export function forgetResults(project: Project, ageMs = 0): void {
  for (const name of entriesOf(reusePath(project))) {
    const file = reusePath(project, name);
    if (!isYoungerThan(file, name.endsWith(BACKGROUND) ? LINGER_MS : ageMs)) removeIfAllowed(file);
  }
}

/** Ticking a task edits the run's own file, which no check reads. */
function changesNothing(project: Project, { writesNothing, shell, edits }: ToolCall): boolean {
  if (shell) return isOwnCall(shell.command);
  const runs = statePath(project, 'runs');
  return writesNothing === true || (edits.length > 0 && edits.every((edit) => isInside(runs, path.resolve(edit.path))));
}

function forgetIn(project: Project, tool: ToolCall): void {
  const isHarmless = changesNothing(project, tool);
  forgetResults(project, isHarmless ? REMEMBERED_MS : 0);
  if (isHarmless || !tool.shell) return;
  const marker = reusePath(project, `${callName(tool).replace(/\W/g, '_').slice(-100)}${BACKGROUND}`);
  // A full disk must not fail the call, and has no room for a result either.
  orAbsent(() => (mayLinger(tool) ? touch : removeFile)(marker));
}

/**
 * For both ends of a tool call: a command may change a database or a service, before a check or after it. The session
 * may be in another worktree than its run.
 */
export function forgetAtCall(here: Project, ofRun: Project | undefined, tool: ToolCall): void {
  forgetIn(here, tool);
  if (ofRun && ofRun.root !== here.root) forgetIn(ofRun, tool);
}
