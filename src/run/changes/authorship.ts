import path from 'node:path';
import { LINGER_MS } from '../../check/reuse/forget.ts';
import { hasHooksAfterEdits } from '../../hosts/other-hooks.ts';
import type { Project } from '../../project/paths.ts';
import { SECOND } from '../../system/duration.ts';
import { isInside } from '../../system/files.ts';
import type { Run } from '../schema.ts';
import { type CallRow, canonicalPath, changeTime, readCallLog } from './call-log.ts';

// Who changed a file during a run, told from its change time and the times of the agent's tool calls.

/** `unsure` is a change made while a command ran that does not name the file, or that took long. */
export type Author = 'nobody' | 'agent' | 'unsure' | 'others';

interface Span {
  from: number;
  to: number;
  kind: CallRow['kind'];
  names: Set<string>;
  /** Those of `names` that did not exist when it began. */
  absent: Set<string>;
  sweeps: boolean;
}

/** During a longer command a person may have saved the file, so only manifests then count as the command's work. */
const BRIEF_COMMAND_MS = 20 * SECOND;
const MANIFEST = /^(?:package\.json|go\.(?:mod|sum))$|[.-]lock(?:\.json|\.yaml|b)?$/;
const FORMATTER_MS = 15 * SECOND;
/** The kernel stamps files from a clock that moves in steps. */
const CLOCK_STEP_MS = 10;
const WHOLE_SECONDS_STEP_MS = 2 * SECOND;

function spanOf(from: number, to: number, ...rows: [CallRow, ...CallRow[]]): Span {
  const names = new Set(rows.flatMap((row) => Object.keys(row.files ?? {})));
  const atStart = rows[0].edge === 'start' ? rows[0].files : undefined;
  const absent = new Set([...names].filter((name) => atStart?.[name] === 0));
  return { from, to, kind: rows[0].kind, names, absent, sweeps: rows.some((row) => row.sweeps) };
}

function unnamedSpan({ at }: CallRow, to: number): Span {
  return { from: at, to, kind: 'command', names: new Set(), absent: new Set(), sweeps: false };
}

function spansOf(rows: CallRow[], armedAt: number, hasFormatter: boolean): Span[] {
  const spans: Span[] = [];
  const open = new Map<string, number>();
  const untilNextRow = (index: number, row: CallRow, limit: number): number =>
    Math.min(rows[index + 1]?.at ?? Number.POSITIVE_INFINITY, row.at + limit);
  // The host denied it, a person interrupted it, or it is still running.
  const addUnended = (index: number | undefined): void => {
    const row = rows[index ?? -1];
    if (index === undefined || !row || row.kind === 'edit') return;
    spans.push(unnamedSpan(row, row.lingers ? row.at + LINGER_MS : untilNextRow(index, row, LINGER_MS)));
  };
  rows.forEach((row, index) => {
    if (row.edge === 'start') {
      addUnended(open.get(row.call));
      open.set(row.call, index);
      return;
    }
    const start = rows[open.get(row.call) ?? -1];
    open.delete(row.call);
    const to = hasFormatter && row.kind === 'edit' ? untilNextRow(index, row, FORMATTER_MS) : row.at;
    // The call that armed the run has no start row, since it began before there was a log.
    spans.push(start ? spanOf(start.at, to, start, row) : spanOf(rows[index - 1]?.at ?? armedAt, to, row));
    if (to > row.at) spans.push(unnamedSpan(row, to));
    if (row.lingers) spans.push(unnamedSpan(row, row.at + LINGER_MS));
  });
  for (const index of open.values()) addUnended(index);
  return spans;
}

function spansAt(spans: Span[], time: number): Span[] {
  const step = time % SECOND === 0 ? WHOLE_SECONDS_STEP_MS : CLOCK_STEP_MS;
  return spans.filter(({ from, to }) => from - step <= time && Math.floor(time) <= to);
}

function authorAt(spans: Span[], file: string, time: number): Author {
  const running = spansAt(spans, time);
  const wrote = ({ from, to, kind, names, sweeps }: Span): boolean =>
    (sweeps || names.has(file)) &&
    (kind === 'edit' || to - from <= BRIEF_COMMAND_MS || MANIFEST.test(path.basename(file)));
  if (running.some(wrote)) return 'agent';
  return running.some(({ kind }) => kind !== 'edit') ? 'unsure' : 'others';
}

/** Who changed a folder. An edit cannot move or delete a file, but may have overwritten the time that a command left. */
function authorOfFolder(spans: Span[], time: number): Author {
  const running = spansAt(spans, time);
  const hadCommand = spans.some(({ kind, from }) => kind === 'command' && from <= time);
  return running.some(({ kind }) => kind !== 'edit' || hadCommand) ? 'unsure' : 'others';
}

/** A file that came with a renamed folder keeps its own time. */
function moverOf(spans: Span[], file: string, root: string, armedAt: number): Author {
  for (let folder = path.dirname(file); folder !== root && isInside(root, folder); folder = path.dirname(folder)) {
    if (changeTime(folder) <= armedAt) continue;
    return spans.some(({ names }) => names.has(folder)) ? 'agent' : authorOfFolder(spans, changeTime(folder));
  }
  return 'nobody';
}

/** A deleted file leaves only its folder's time, which any later change in that folder replaces. */
function deleterOf(spans: Span[], file: string, armedAt: number): Author {
  const gone = [file];
  let folder = path.dirname(file);
  for (; changeTime(folder) === 0 && folder !== path.dirname(folder); folder = path.dirname(folder)) gone.push(folder);
  const time = changeTime(folder);
  if (time <= armedAt) return 'nobody';
  if (spans.some(({ names, absent }) => !absent.has(file) && gone.some((name) => names.has(name)))) return 'agent';
  return authorOfFolder(spans, time);
}

/** `differs` says that the file is known not to be as it was at arming. Changes up to `after` do not count. */
type AuthorOf = (file: string, differs?: boolean, after?: number) => Author;

/** Tells who has changed a file since arming. Null when no tool call of the run was ever seen. */
export function readAuthorship(project: Project, { id, armedAt }: Pick<Run, 'id' | 'armedAt'>): AuthorOf | null {
  const rows = readCallLog(project, id);
  if (rows.every(({ kind }) => kind === 'check')) return null;
  const spans = spansOf(rows, armedAt, hasHooksAfterEdits(project.root));
  const starts = rows.filter(({ edge }) => edge === 'start');
  const root = path.dirname(canonicalPath(path.join(project.root, '.git')));
  return (given, differs, after = 0) => {
    const file = canonicalPath(given);
    const now = changeTime(file);
    // A later edit by the agent does not make an earlier one by someone else its own.
    const times = new Set([now, ...starts.map(({ files }) => files?.[file] ?? 0)]);
    const authors = [...times]
      .filter((time) => time > Math.max(armedAt, after))
      .map((time) => authorAt(spans, file, time));
    if (now === 0) authors.push(deleterOf(spans, file, armedAt));
    else if (differs && now <= armedAt && authors.length === 0) authors.push(moverOf(spans, file, root, armedAt));
    return (['others', 'unsure', 'agent'] as const).find((author) => authors.includes(author)) ?? 'nobody';
  };
}

/** Those of `files`, absolute paths, that changed since arming while no tool call or check could have changed them. */
export function changedByOthers(
  project: Project,
  run: Pick<Run, 'id' | 'armedAt'>,
  files: string[],
  countsFrom?: (file: string) => number,
): string[] {
  const authorOf = readAuthorship(project, run);
  return authorOf ? files.filter((file) => authorOf(file, true, countsFrom?.(file)) === 'others') : [];
}
