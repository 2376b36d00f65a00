import { createHash } from 'node:crypto';
import os from 'node:os';
import path from 'node:path';
import type { ToolCall } from '../hosts/event.ts';
import { parseJson } from '../project/formats/stored.ts';
import { type Project, statePath } from '../project/paths.ts';
import { mentionedWords } from '../shell/words.ts';
import { isInside, readText } from '../system/files.ts';
import { canonicalPath } from './changes/call-log.ts';

// In which of a repository's worktrees each tool call of a run acted. Nothing is logged where there is only one.

export interface Visit {
  at: number;
  edge: 'start' | 'end';
  tops: string[];
}

export const VISIT_SNAPSHOT = 'visit-';
const NAMED_CHARS = 4000;

export function visitsPath(project: Project, ...runId: string[]): string {
  return statePath(project, 'visits', ...runId);
}

export function readVisits(project: Project, runId: string): Visit[] {
  const rows = (readText(visitsPath(project, runId)) ?? '').split('\n').map(parseJson) as (Visit | undefined)[];
  return rows.filter((row): row is Visit => typeof row?.at === 'number' && Array.isArray(row.tops));
}

/** The name of the snapshot that a run has of a worktree other than the one where it was armed. */
export function visitSnapshot(runId: string, top: string): string {
  return `${VISIT_SNAPSHOT}${runId}-${createHash('sha256').update(top).digest('hex').slice(0, 12)}`;
}

/** Which of `tops` holds a path. One worktree may lie inside another. */
export function topHolding(tops: string[], file: string): string | undefined {
  const real = canonicalPath(path.join(file, '.git'));
  return tops.filter((top) => isInside(top, real)).sort((a, b) => b.length - a.length)[0];
}

/** The worktrees that a command starts in or names. */
export function topsOfCommand(tops: string[], command: string, cwd: string): string[] {
  const text = command.slice(0, NAMED_CHARS).replace(/(?<![\w/])(?:~|\$HOME|\$\{HOME\})(?=\/)/g, () => os.homedir());
  const quoted = text.match(/(?<=["'])[^"'\n]+ [^"'\n]+(?=["'])/g) ?? [];
  const names = new Set(tops.map((top) => path.basename(top)));
  const paths = [...mentionedWords(text), ...quoted].filter((word) => word.split('/').some((part) => names.has(part)));
  return [...new Set(['.', ...paths].flatMap((word) => topHolding(tops, path.resolve(cwd, word)) ?? []))];
}

export function topsOfCall(tops: string[], { edits, shell, input }: ToolCall, cwd: string): string[] {
  if (edits.length > 0) return [...new Set(edits.flatMap((edit) => topHolding(tops, edit.path) ?? []))];
  return topsOfCommand(tops, shell?.command ?? JSON.stringify(input), shell?.cwd ?? cwd);
}

/** File times come from a clock that moves in steps. */
const CLOCK_STEP_MS = 10;

/** Whether a call was at work in `top` at `time`. A start holds until the next row, and an end since the last one. */
export function wasVisiting(visits: Visit[], top: string, time: number): boolean {
  return visits.some(({ at, edge, tops }, index) => {
    const from = edge === 'start' ? at : (visits[index - 1]?.at ?? 0);
    const to = edge === 'end' ? at : (visits[index + 1]?.at ?? Number.POSITIVE_INFINITY);
    return from - CLOCK_STEP_MS <= time && Math.floor(time) <= to && tops.includes(top);
  });
}
