import fs from 'node:fs';
import path from 'node:path';
import { callName, mayLinger } from '../../check/reuse/forget.ts';
import type { ToolCall } from '../../hosts/event.ts';
import { appendLines } from '../../project/events/record.ts';
import { parseJson } from '../../project/formats/stored.ts';
import { type Project, statePath } from '../../project/paths.ts';
import { anyRunner } from '../../runners/runners.ts';
import { mentionedWords } from '../../shell/words.ts';
import { readText } from '../../system/files.ts';
import { linkStatOf } from '../../system/lenient-files.ts';
import { anyOf } from '../../system/patterns.ts';

/** The start or the end of something that may write the project's files. */
export interface CallRow {
  at: number;
  edge: 'start' | 'end';
  /** The same in both rows of a call. */
  call: string;
  /** An edit writes only the files that it names. A check is realcheck's own. */
  kind: 'edit' | 'command' | 'check';
  /** The files that it names, each with its change time at that moment, or 0 for none. */
  files?: Record<string, number>;
  /** At a start: `files` also holds every uncommitted file, since the command rewrites files without naming them. */
  sweeps?: boolean;
  /** If this is the call's last row, it may still be running. */
  lingers?: boolean;
}

const NAMED_CHARS = 4000;
const NAMED_WORDS = 100;
const SWEEPING = anyOf(
  anyRunner('updateCommand'),
  /\s--(?:write|fix|apply|in-place|update)|\b(?:fmt|format|gofmt|black|isort|codegen|generate|tidy|lint:fix)\b|\b(?:sed|perl) +-\w*i|\b(?:npm|pnpm|yarn|bun|cargo|uv|poetry|bundle|composer|go) +(?:i|install|add|remove|update|lock|get)\b/,
);

export function callLogPath(project: Project, runId: string): string {
  return statePath(project, 'runs', `${runId}.calls.jsonl`);
}

export function readCallLog(project: Project, runId: string): CallRow[] {
  const rows = (readText(callLogPath(project, runId)) ?? '').split('\n').map(parseJson) as (CallRow | undefined)[];
  return rows.filter((row): row is CallRow => typeof row?.at === 'number');
}

/** The files that a call named, and whose change time moved between its start and its end. */
export function writtenByName(rows: CallRow[]): string[] {
  const starts = new Map<string, CallRow['files']>();
  const written = rows.flatMap(({ call, edge, files = {} }) => {
    if (edge === 'start') starts.set(call, files);
    const before = edge === 'end' ? starts.get(call) : undefined;
    return before ? Object.keys(files).filter((file) => files[file] !== before[file]) : [];
  });
  return [...new Set(written)];
}

/** One spelling for a file that is reached through a linked folder, whether or not it exists. */
export function canonicalPath(file: string): string {
  const folder = path.dirname(file);
  try {
    return path.join(fs.realpathSync.native(folder), path.basename(file));
  } catch {
    return folder === file ? file : path.join(canonicalPath(folder), path.basename(file));
  }
}

/** Unlike the modification time, no copy or archive can set this one back. It is 0 where there is no file. */
export function changeTime(file: string): number {
  return linkStatOf(file)?.ctimeMs ?? 0;
}

function namedFiles({ shell, edits, input }: ToolCall, cwd: string): string[] {
  if (edits.length > 0) return edits.map((edit) => edit.path);
  const text = (shell?.command ?? JSON.stringify(input)).slice(0, NAMED_CHARS);
  const quoted = text.match(/(?<=["'])[^"'\n]+ [^"'\n]+(?=["'])/g) ?? [];
  const words = new Set([...mentionedWords(text), ...quoted]);
  return [...words]
    .slice(0, NAMED_WORDS)
    .filter((word) => /\w/.test(word))
    .map((word) => path.resolve(shell?.cwd ?? cwd, word))
    .filter((file) => changeTime(file) > 0);
}

async function uncommittedFiles(cwd: string): Promise<string[] | null> {
  const { splitNul, tryGit } = await import('../../git/git.ts');
  const { ok, stdout } = tryGit(cwd, ['ls-files', '-z', '--modified', '--', ':/']);
  return ok ? splitNul(stdout).map((file) => path.resolve(cwd, file)) : null;
}

/** A lost row must not fail a tool call or a check. */
function append(project: Project, runId: string, row: CallRow): void {
  try {
    appendLines(callLogPath(project, runId), `${JSON.stringify(row)}\n`);
  } catch {
    // Without the row, a change of that moment is not known to be the agent's.
  }
}

export async function logToolCall(
  project: Project,
  runId: string,
  edge: CallRow['edge'],
  tool: ToolCall,
  cwd: string,
): Promise<void> {
  if (tool.writesNothing) return;
  const command = tool.shell?.command ?? '';
  const sweeps = edge === 'start' && SWEEPING.test(command.slice(0, NAMED_CHARS));
  const swept = sweeps ? await uncommittedFiles(tool.shell?.cwd ?? cwd) : null;
  const files = [...namedFiles(tool, cwd), ...(swept ?? [])];
  append(project, runId, {
    // The call ended before this hook's process started, so that time is used.
    at: edge === 'end' ? Math.ceil(Date.now() - process.uptime() * 1000) : Date.now(),
    edge,
    call: callName(tool),
    kind: tool.edits.length > 0 ? 'edit' : 'command',
    files: Object.fromEntries(files.map((file) => [canonicalPath(file), changeTime(file)])),
    sweeps: swept ? true : undefined,
    lingers: mayLinger(tool) || undefined,
  });
}

/** Logs a check like a tool call, so that the files which it writes are not taken for a person's edits. */
export async function loggingCheck<T>(project: Project, runId: string | null, check: () => Promise<T>): Promise<T> {
  const row = { call: `check ${process.pid}`, kind: 'check' } as const;
  if (runId) append(project, runId, { ...row, edge: 'start', at: Date.now() });
  try {
    return await check();
  } finally {
    if (runId) append(project, runId, { ...row, edge: 'end', at: Date.now() });
  }
}
